// Package adr reads architecture decision records as teams really write them,
// and drafts new ones in the style of their neighbours.
//
// A decision's identity is its path: numbers repeat, and some formats have none.
// Nothing here rejects a file for its form. What cannot be read as a status is
// kept in RawStatus and does not bind.
package adr

import "slices"

// Decision is one architecture decision record.
type Decision struct {
	Path      string // the file, from the project's root
	Line      int    // where its title stands; a file may hold several decisions
	ID        string // "ADR-0007"; the file's own name where it has no number
	Title     string // without the number
	Status    Status
	RawStatus string // as written; empty if the file gives none
	Date      string // YYYY-MM-DD where it can be read so, else as written
	Summary   string // the decision itself, in a sentence or two on one line
	Body      string // the text without its front matter

	Elements []string // the elements that its front matter names
	Files    []string // the globs that its front matter names

	Supersedes   []Link
	SupersededBy []Link
	Amends       []Link // decisions that it changes in part; they still bind
	AmendedBy    []Link

	bodyLine int  // the line of the file on which Body starts
	log      *Log // set while the other decisions have not been consulted
}

// Link points from one decision to another. Path is empty if the target was not found.
type Link struct {
	ID   string
	Path string
}

// Binds reports whether the decision is in force. For a decision from
// [Log.Find] or [Log.At] this reads the rest of the log, as [Decision.Settled] does.
func (d *Decision) Binds() bool {
	return d.Status == Accepted && d.Settled().Status == Accepted
}

// Settled returns the decision with the status and links that other decisions
// give it, as [Log.All] has it. If the log cannot be read, the file's own word stands.
func (d *Decision) Settled() *Decision {
	if d.log == nil {
		return d
	}
	all, _ := d.log.All()
	if i := slices.IndexFunc(all, func(o *Decision) bool { return o.link() == d.link() }); i >= 0 {
		return all[i]
	}
	return d
}

// String gives the id and the title, as findings cite a decision.
func (d *Decision) String() string {
	if _, numbered := parseNumber(d.ID); !numbered {
		return d.Title
	}
	return d.ID + " " + d.Title
}

func (d *Decision) link() Link { return Link{ID: d.ID, Path: d.Path} }

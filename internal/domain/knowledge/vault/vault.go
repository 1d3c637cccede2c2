// Package vault keeps a folder of Markdown notes and the project's memory in step, for Obsidian.
//
// A sync is three-way: a ledger in the folder says what each note and its memory
// were like when they last agreed. Nothing that a person wrote is ever lost by it.
package vault

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/lists"
	"abumi/internal/base/text"
	"abumi/internal/core/record"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/project"
)

// Warning is what a person must know before keeping a vault.
const Warning = "The vault is not encrypted: whoever can read the folder can read every memory."

// Report says what a sync did. The lists hold paths in the vault.
type Report struct {
	Remembered []string  `json:"remembered"` // notes that became memories
	Edited     []string  `json:"edited"`     // notes whose memory took their change
	Conflicts  []string  `json:"conflicts"`  // notes that changed along with their memory, and became a second one
	Written    []string  `json:"written"`
	Removed    []string  `json:"removed"` // of erased memories, and of elements and ADRs that are gone
	Skipped    diag.List `json:"skipped"` // notes that were left as they are, and why
	Warning    string    `json:"warning"`
}

// Quiet reports whether the sync changed nothing.
func (r Report) Quiet() bool {
	return len(r.Remembered)+len(r.Edited)+len(r.Conflicts)+len(r.Written)+len(r.Removed) == 0
}

// Markdown words the report.
func (r Report) Markdown() string {
	const most = 10
	var b strings.Builder
	list := func(format string, paths []string) {
		if len(paths) > 0 {
			fmt.Fprintf(&b, format+"\n", text.Count(len(paths), "note"))
		}
		for _, path := range lists.First(paths, most) {
			fmt.Fprintf(&b, "  %s\n", text.Line(path))
		}
		if len(paths) > most {
			fmt.Fprintf(&b, "  and %d more\n", len(paths)-most)
		}
	}
	list("Remembered %s:", r.Remembered)
	list("Took the changes in %s:", r.Edited)
	list("Both sides had changed %s. Both versions are kept, as two memories:", r.Conflicts)
	list("Wrote %s:", r.Written)
	list("Removed %s:", r.Removed)
	if len(r.Skipped) > 0 {
		fmt.Fprintf(&b, "Left %s alone:\n%s\n", text.Count(len(r.Skipped), "note"), r.Skipped.Error())
	}
	if b.Len() == 0 {
		return "The vault and memory are in step.\n"
	}
	return b.String()
}

// pass is one sync.
type pass struct {
	p      *project.Project
	by     memory.Actor
	record *record.Record
	folder *folder
	ledger *ledger
	report Report

	memories []memory.Memory // newest first
	byID     map[string]memory.Memory
	files    map[string]*file // all the notes of the vault, by path
	owners   map[string]*file // the note of each memory, by its id
	pages    *pages
}

// Sync makes notes that were written or edited in dir into memories, in the name
// of by, and then writes the notes of all memories, elements and ADRs.
func Sync(ctx context.Context, p *project.Project, dir string, by memory.Actor) (_ Report, err error) {
	s := &pass{p: p, by: by, report: Report{Warning: Warning}, owners: map[string]*file{}}
	if s.record, err = p.Record(); err != nil {
		return Report{}, err
	}
	if s.folder, err = openFolder(ctx, p, dir); err != nil {
		return Report{}, err
	}
	defer func() { err = errors.Join(err, s.folder.close()) }()
	if err := errors.Join(s.folder.tidy(), s.folder.hideFromGit(p), s.readMemories(ctx)); err != nil {
		return Report{}, err
	}
	if s.ledger, err = loadLedger(s.folder, s.record.Config.Project, s.byID); err != nil {
		return Report{}, err
	}
	if s.files, err = s.folder.read(); err != nil {
		return Report{}, err
	}
	// What was done before a failure is done, so the ledger must say so.
	defer func() { err = errors.Join(err, s.ledger.save(s.folder)) }()
	if err := s.pull(ctx); err != nil {
		return Report{}, err
	}
	if !s.report.Quiet() {
		if err := s.readMemories(ctx); err != nil {
			return Report{}, err
		}
	}
	err = s.push(ctx)
	return s.report, err
}

func (s *pass) readMemories(ctx context.Context) (err error) {
	s.memories, err = memory.All(ctx, s.p)
	s.byID = make(map[string]memory.Memory, len(s.memories))
	for _, m := range s.memories {
		s.byID[m.ID] = m
	}
	return err
}

func (s *pass) skip(path, why, remedy string) {
	s.report.Skipped.Add(diag.Place{File: path}, why, remedy)
}

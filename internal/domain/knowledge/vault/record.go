package vault

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/adr"
	"abumi/internal/core/model"
	"abumi/internal/domain/knowledge/memory"
)

// Elements and ADRs have notes so that links and the graph can lead to them.
// The record is changed in git, never here.

func (s *pass) placeRecord(decisions []*adr.Decision) {
	place := func(shown subject, dir, name string) {
		if s.pages.paths[shown] == "" {
			s.pages.put(shown, s.pages.taken.claim(dir, name))
		}
	}
	for _, e := range s.record.Model.Elements() {
		place(subject{memory.ToElement, e.ID}, elementFolder, e.ID)
	}
	for _, d := range decisions {
		place(subject{memory.ToADR, d.Path}, decisionFolder, fmt.Sprintf("%s (%s)", text.Clip(d.Title, 60), d.ID))
	}
}

func (s *pass) pushRecord(decisions []*adr.Decision) error {
	bodies := map[subject]string{}
	for _, e := range s.record.Model.Elements() {
		bodies[subject{memory.ToElement, e.ID}] = s.describeElement(e)
	}
	for _, d := range decisions { // a file may hold several
		bodies[subject{memory.ToADR, d.Path}] += s.describeDecision(d)
	}
	for _, shown := range slices.SortedFunc(maps.Keys(s.pages.paths), func(a, b subject) int { return strings.Compare(a.String(), b.String()) }) {
		if shown.to != memory.ToMemory {
			if err := s.pushPage(shown, bodies[shown]); err != nil {
				return err
			}
		}
	}
	return nil
}

// pushPage writes the note of an element or an ADR, or with no body removes it.
func (s *pass) pushPage(shown subject, body string) error {
	path := s.pages.paths[shown]
	n := note{own: map[string][]string{keyPage: {shown.String()}}, body: trimBody(body)}
	switch old := s.files[path]; {
	case old != nil && old.gist() != n.gist() && old.gist() != s.ledger.Pages[shown.String()]:
		s.skip(path, "this note shows the record, and an edit here changes nothing", "move what you wrote to a note of its own, and delete this one to get it back")
		return nil
	case body == "":
		delete(s.ledger.Pages, shown.String())
		return s.remove(old)
	default:
		written, err := s.write(path, old, n)
		if written != nil {
			s.ledger.Pages[shown.String()] = written.gist()
		}
		return err
	}
}

func (s *pass) describeElement(e *model.Element) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\n", text.Line(e.Title()))
	if e.Description != "" {
		fmt.Fprintf(&b, "%s\n\n", text.Line(e.Description))
	}
	fmt.Fprintf(&b, "- A %s of the model\n", e.Kind)
	if e.Parent != nil {
		fmt.Fprintf(&b, "- Part of %s\n", s.pages.linkTo(subject{memory.ToElement, e.Parent.ID}))
	}
	for _, use := range e.Uses {
		fmt.Fprintf(&b, "- Uses %s\n", s.pages.linkTo(subject{memory.ToElement, use.To}))
	}
	for _, pattern := range e.Code {
		fmt.Fprintf(&b, "- Code: `%s`\n", text.Line(pattern))
	}
	return b.String()
}

func (s *pass) describeDecision(d *adr.Decision) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\n%s\n\n- Status: %s\n- File: `%s`\n", text.Line(d.String()), d.Summary, d.Status, text.Line(d.Path))
	for _, ref := range d.Elements {
		if e, err := s.record.Model.Find(ref); err == nil {
			fmt.Fprintf(&b, "- About %s\n", s.pages.linkTo(subject{memory.ToElement, e.ID}))
		}
	}
	for _, old := range d.Supersedes {
		if old.Path != "" {
			fmt.Fprintf(&b, "- Supersedes %s\n", s.pages.linkTo(subject{memory.ToADR, old.Path}))
		}
	}
	return b.String() + "\n"
}

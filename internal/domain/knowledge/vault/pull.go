package vault

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/knowledge/memory"
)

// pull takes what was written in the vault into memory.
func (s *pass) pull(ctx context.Context) error {
	files := slices.SortedFunc(maps.Values(s.files), func(a, b *file) int { return cmp.Compare(a.path, b.path) })
	strays := s.match(files)
	s.pages = s.findPages()
	for _, f := range strays {
		s.pages.expect(f)
	}
	for _, f := range files {
		s.report.Skipped = append(s.report.Skipped, f.mistakes...)
	}
	maps.DeleteFunc(s.ledger.Copies, func(path, _ string) bool { return s.files[path] == nil })
	for _, m := range s.memories {
		if f := s.owners[m.ID]; f != nil && !f.faulty() {
			if err := s.passOver(f, s.pullChange(ctx, f, m)); err != nil {
				return err
			}
		}
	}
	for _, f := range strays {
		if !f.faulty() && f.body != "" && s.ledger.Copies[f.path] != f.gist() {
			if err := s.passOver(f, s.pullNew(ctx, f)); err != nil {
				return err
			}
		}
	}
	return nil
}

// match finds the note of each memory, and returns the notes of none.
// A note that is where the ledger expects it comes before a copy or a renamed one.
func (s *pass) match(files []*file) (strays []*file) {
	claimed := map[*file]bool{}
	for id, e := range s.ledger.Notes {
		if f := s.files[e.Path]; f != nil && slices.Contains([]string{id, e.Carries, ""}, f.get(keyID)) {
			s.owners[id], claimed[f] = f, true
		}
	}
	// Of several with one id, the shortest name is likeliest the original: copies gain " 1" or " copy".
	for _, f := range slices.SortedStableFunc(slices.Values(files), func(a, b *file) int { return cmp.Compare(len(a.path), len(b.path)) }) {
		id := f.get(keyID)
		_, known := s.byID[id]
		switch {
		case claimed[f] || f.get(keyPage) != "":
		case known && s.owners[id] == nil:
			s.owners[id] = f
		default:
			strays = append(strays, f)
		}
	}
	return strays
}

// passOver reports a fault of one note, which is then left as it is, and returns any other error.
func (s *pass) passOver(f *file, err error) error {
	if kind := fault.KindOf(err); kind != fault.Invalid && kind != fault.NotFound && kind != fault.Conflict && kind != fault.Denied {
		return err
	}
	why, remedy, _ := strings.Cut(err.Error(), ": ")
	s.skip(f.path, why, remedy)
	f.mistakes = s.report.Skipped
	return nil
}

// pullChange takes a person's change to the note of m.
func (s *pass) pullChange(ctx context.Context, f *file, m memory.Memory) error {
	last, known := s.ledger.Notes[m.ID]
	edited := f.gist() != last.Gist
	renamed := known && fold(stem(f.path)) != fold(stem(last.Path)) && stem(f.path) != safeName(m.Title) && m.State == memory.Active
	switch {
	case !edited && !renamed:
		last.Path = f.path
		s.ledger.Notes[m.ID] = last
		return nil
	case m.State == memory.Erased:
		return fault.Conflict.Errorf("its memory was erased, and the note has changed: delete it, or move its text to a new note")
	case f.body == "":
		return fault.Invalid.Errorf("the note is empty, which erases nothing: delete it to get it back, or run `abumi memory retire %s`", m.ID)
	}
	var change memory.Revision
	if edited {
		d, err := s.draftOf(f, m)
		if err != nil {
			return err
		}
		change = memory.Revision{Kind: &d.Kind, Title: &d.Title, Content: &d.Content, Keywords: &d.Keywords, Elements: &d.Elements}
	}
	if name := stem(f.path); renamed && (!edited || *change.Title == m.Title) {
		change.Title = &name
	}
	switch {
	case m.Has(change):
		s.agree(f, m)
		return nil
	case edited && (m.Version() != last.Version || m.State != memory.Active):
		return s.keepBoth(ctx, f, m)
	}
	if err := s.screen(ctx, &change); err != nil {
		return err
	}
	change.Unless = m.Version()
	changed, err := memory.Edit(ctx, s.p, m.ID, change, s.by)
	if err != nil {
		return err
	}
	s.report.Edited = append(s.report.Edited, f.path)
	if edited {
		s.agree(f, changed.Memory)
	} else {
		last.Path = f.path // the note's text may be behind
		s.ledger.Notes[m.ID] = last
	}
	return nil
}

// agree notes that f is the note of m, and that they say the same.
func (s *pass) agree(f *file, m memory.Memory) {
	s.owners[m.ID] = f
	s.ledger.Notes[m.ID] = entry{Path: f.path, Version: m.Version(), Gist: f.gist(), Carries: f.get(keyID)}
	delete(s.ledger.Copies, f.path)
}

// keepBoth makes the note a memory of its own, and leaves m to get a new note.
func (s *pass) keepBoth(ctx context.Context, f *file, m memory.Memory) error {
	d, err := s.draftOf(f, m)
	if err != nil {
		return err
	}
	if d.Title != "" && d.Title == m.Title {
		d.Title = text.Clip(d.Title, 180) + " (from the vault)"
	}
	kept, err := s.remember(ctx, d)
	if err != nil {
		return err
	}
	delete(s.owners, m.ID)
	delete(s.ledger.Notes, m.ID)
	s.report.Conflicts = append(s.report.Conflicts, f.path)
	s.adopt(f, kept.Memory)
	return nil
}

// pullNew makes a memory of a note that has none.
func (s *pass) pullNew(ctx context.Context, f *file) error {
	source, copied := s.byID[f.get(keyID)]
	if copied && f.gist() == s.ledger.Notes[source.ID].Gist {
		s.ledger.Copies[f.path] = f.gist()
		return nil
	}
	d, err := s.draftOf(f, source)
	if err != nil {
		return err
	}
	if d.Title == "" || d.Title == source.Title {
		d.Title = titleOf(f)
	}
	kept, err := s.remember(ctx, d)
	if err != nil {
		return err
	}
	s.report.Remembered = append(s.report.Remembered, f.path)
	s.adopt(f, kept.Memory)
	return nil
}

// adopt makes f the note of m, unless it only repeats the one that m has.
func (s *pass) adopt(f *file, m memory.Memory) {
	if s.owners[m.ID] != nil {
		s.ledger.Copies[f.path] = f.gist()
		return
	}
	s.agree(f, m)
	s.byID[m.ID] = m
	s.pages.put(subject{memory.ToMemory, m.ID}, f.path)
}

package vault

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/policy"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/oversight/checkpoint"
)

// draftOf reads a note as a memory. m is the one that it was written from, if any.
// A note that has lost all its properties keeps those of m.
func (s *pass) draftOf(f *file, m memory.Memory) (memory.Draft, error) {
	kind, err := memory.ParseKind(f.get(keyKind))
	if err != nil {
		return memory.Draft{}, err
	}
	d := memory.Draft{
		Kind: cmp.Or(kind, m.Kind), Title: cmp.Or(f.get(keyTitle), m.Title), Content: s.forMemory(f.body, m),
		Files: m.Files, Author: s.by.Name, ByPerson: s.by.Person,
	}
	if len(f.own) == 0 {
		d.Keywords, d.Elements = m.Keywords, m.Elements
		return d, nil
	}
	d.Keywords = f.own[keyKeywords]
	for _, ref := range f.own[keyElements] {
		ids, err := s.elementsOf(ref, m)
		if err != nil {
			return memory.Draft{}, err
		}
		d.Elements = append(d.Elements, ids...)
	}
	return d, nil
}

// elementsOf reads a value of the property elements: links or names, with commas between.
func (s *pass) elementsOf(value string, m memory.Memory) ([]string, error) {
	refs := memory.Targets(value)
	if len(refs) == 0 {
		refs = []string{value}
		if _, err := s.record.Model.Find(value); err != nil {
			refs = strings.Split(value, ",")
		}
	}
	var ids []string
	for _, ref := range refs {
		ref = strings.TrimSpace(ref)
		if shown := s.pages.shown[fold(ref)]; shown.to == memory.ToElement {
			ref = shown.id
		}
		if !slices.Contains(m.Elements, ref) { // one of its own may be on another branch, or gone
			e, err := s.record.Model.Find(ref)
			if err != nil {
				return nil, err
			}
			ref = e.ID
		}
		ids = append(ids, ref)
	}
	return ids, nil
}

// titleOf returns the name of a note's file, unless it is the one that Obsidian gives a new note.
func titleOf(f *file) string {
	name := stem(f.path)
	if base := strings.TrimRight(name, " 0123456789"); base == "Untitled" || base == "無題のファイル" {
		return ""
	}
	return text.Clip(name, 200)
}

// screen takes what a note says through the save checkpoint, since it reaches memory by no operation.
func (s *pass) screen(ctx context.Context, value any) error {
	return checkpoint.For(s.p, "", nil).PassValue(ctx, policy.Action{Checkpoint: policy.Save}, value)
}

func (s *pass) remember(ctx context.Context, d memory.Draft) (memory.Remembered, error) {
	if err := s.screen(ctx, &d); err != nil {
		return memory.Remembered{}, err
	}
	return memory.Remember(ctx, s.p, d)
}

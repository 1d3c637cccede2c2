package traces

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"abumi/internal/adapter/store"
	"abumi/internal/adapter/trace"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// Erase takes a memory's words out of the project's traces. Every call that names the memory or repeats
// one of the texts loses its inputs and outputs, and so will any that names it and has yet to arrive.
func Erase(ctx context.Context, p *project.Project, memory string, texts ...string) error {
	s, err := open(ctx, p)
	if err != nil {
		return err
	}
	if err := s.insert(ctx, `INSERT INTO trace_erasures (project, memory) VALUES %s ON CONFLICT DO NOTHING`, [][]any{{memory}}); err != nil {
		return err
	}
	if err := Settle(ctx, p); err != nil {
		return err
	}
	phrases := phrasesOf(texts)
	repeats := func(s string) bool {
		letters := text.Squash(s)
		return strings.Contains(s, memory) || slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(letters, phrase) })
	}
	for after := ""; ; {
		pieces, err := s.pieces(ctx, `id > $2 ORDER BY id LIMIT 500`, after)
		if err != nil || len(pieces) == 0 {
			return err
		}
		for _, k := range pieces {
			if after = k.ID; !blank(k.Entries, repeats) {
				continue
			}
			sealed, err := s.db.Seal(k.Piece)
			if err == nil {
				_, err = s.db.Exec(ctx, `UPDATE trace_pieces SET sealed = $3 WHERE project = $1 AND id = $2`, s.db.ID, k.ID, sealed)
			}
			if err != nil {
				return err
			}
		}
	}
}

// eraseFrom blanks the pieces that name a memory that has been erased.
func (s shelf) eraseFrom(ctx context.Context, pieces []Piece) error {
	gone, err := store.Collect(ctx, s.db.Store, store.Column[string], `SELECT memory FROM trace_erasures WHERE project = $1`, s.db.ID)
	if len(gone) == 0 {
		return err
	}
	for _, piece := range pieces {
		blank(piece.Entries, func(text string) bool {
			return strings.Contains(text, "m_") && slices.ContainsFunc(gone, func(id string) bool { return strings.Contains(text, id) })
		})
	}
	return err
}

// blank takes the text out of all the entries if any of it matches, and reports whether it did.
func blank(entries []trace.Entry, matches func(string) bool) bool {
	if !slices.ContainsFunc(entries, func(e trace.Entry) bool { return matches(e.Input) || matches(e.Output) || matches(e.Error) }) {
		return false
	}
	for i := range entries {
		for _, text := range []*string{&entries[i].Input, &entries[i].Output, &entries[i].Error} {
			if *text != "" {
				*text = erased
			}
		}
	}
	return true
}

// phrasesOf returns stretches of the texts by which they are known again, however they were quoted or cut.
func phrasesOf(texts []string) (phrases []string) {
	const shortest, longest = 12, 40 // letters; fewer would be found anywhere
	for _, whole := range texts {
		for line := range strings.FieldsFuncSeq(whole, unicode.IsControl) {
			for phrase := range slices.Chunk([]rune(text.Squash(line)), longest) {
				if len(string(phrase)) >= shortest {
					phrases = append(phrases, string(phrase))
				}
			}
		}
	}
	return phrases
}

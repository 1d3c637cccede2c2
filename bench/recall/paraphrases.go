package recall

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"abumi/internal/base/text"
	"abumi/internal/domain/project/search"
)

type pair struct {
	Query string `json:"query"`
	Note  string `json:"note"`
}

// paraphrases holds the same pairs, in the same order, in two languages.
type paraphrases struct {
	English  []pair `json:"english"`
	Japanese []pair `json:"japanese"`
}

// trial asks for notes in one language with queries in one, among real notes.
type trial struct {
	name           string
	queries, notes []pair
	among          []note
	wording        []pair // the queries in the language of among
}

func (c *corpus) trials(path string) ([]trial, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var set paraphrases
	if err := json.Unmarshal(text.Decode(data), &set); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	en, ja := set.English, set.Japanese
	if len(en) == 0 || len(en) != len(ja) {
		return nil, fmt.Errorf("%s needs the same pairs in English and in Japanese", path)
	}
	trials := []trial{
		{"English", en, en, c.english, en},
		{"Japanese", ja, ja, c.english, en},
		{"Japanese query, English note", ja, en, c.english, en},
		{"English query, Japanese note", en, ja, c.english, en},
	}
	if c.japanese != nil {
		trials = append(trials, trial{"Japanese, among Japanese", ja, ja, c.japanese, ja})
	}
	return trials, nil
}

func (c *corpus) findParaphrases(ctx context.Context, out io.Writer, path string) error {
	trials, err := c.trials(path)
	if err != nil {
		return err
	}
	n := len(trials[0].queries)
	fmt.Fprintf(out, "## Paraphrases: %s\n\nThe share of %d notes in the top 5, among the set's other notes and %d real ones; "+
		"in brackets, without the model.\n\n", filepath.Base(path), n, others)
	fmt.Fprintf(out, "| | Real notes that share no word with the query | Any real notes | %d of the set alone |\n|---|---|---|---|\n", few)
	for _, t := range trials {
		apart, mingled, alone, err := c.attempt(ctx, t)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "| %s | %s | %s | %s |\n", t.name, apart.share(n), mingled.share(n), alone.share(n))
	}
	fmt.Fprintln(out)
	return nil
}

// attempt counts the notes found among real ones that share no word with the query, among any,
// and among a few of their own set. The second is a lower bound: a real note on the query's subject
// counts as a wrong answer.
func (c *corpus) attempt(ctx context.Context, t trial) (apart, mingled, alone tally, err error) {
	var texts []string
	for _, p := range t.notes {
		texts = append(texts, p.Note)
	}
	notes, err := c.notes(ctx, texts)
	if err != nil {
		return apart, mingled, alone, err
	}
	hide := func(among []note) *search.Index[int] {
		return indexOf(slices.Concat(notes, among[:min(others, len(among))]))
	}
	everything := hide(t.among)
	for i, p := range t.queries {
		meaning, err := c.reader.Read(ctx, p.Query)
		if err != nil {
			return apart, mingled, alone, err
		}
		query := search.Query[int]{Text: p.Query, Meaning: meaning, Limit: 5}
		found := func(hits []search.Hit[int]) bool {
			return slices.ContainsFunc(hits, func(h search.Hit[int]) bool { return h.Key == i })
		}
		apart.add(hide(without(t.among, search.Terms(t.wording[i].Query))), query, found)
		mingled.add(everything, query, found)
		young := new(search.Index[int])
		for step := range min(few, len(notes)) {
			key := (i + step) % len(notes)
			young.Put(key, notes[key].Document)
		}
		alone.add(young, query, found)
	}
	return apart, mingled, alone, nil
}

func without(notes []note, terms []string) []note {
	return slices.DeleteFunc(slices.Clone(notes), func(n note) bool {
		return slices.ContainsFunc(terms, func(term string) bool { return slices.Contains(n.terms, term) })
	})
}

// tally counts the queries that got a right answer, with the model and without.
type tally struct{ with, without int }

func (t *tally) add(index *search.Index[int], query search.Query[int], right func([]search.Hit[int]) bool) {
	if right(index.Answer(query)) {
		t.with++
	}
	query.Meaning = search.Meaning{}
	if right(index.Answer(query)) {
		t.without++
	}
}

func (t tally) share(n int) string {
	return fmt.Sprintf("%.2f (%.2f)", float64(t.with)/float64(n), float64(t.without)/float64(n))
}

// findNothing counts the unrelated queries that get an honest "nothing fits".
func (c *corpus) findNothing(ctx context.Context, out io.Writer, path string) error {
	if path == "" {
		return nil
	}
	queries, err := readLines(path)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "## Unrelated queries\n\nThe share of %d that find nothing; in brackets, without the model.\n\n", len(queries))
	fmt.Fprint(out, "| Notes | Nothing fits |\n|---|---|\n")
	for _, size := range []int{10, 100, others} {
		index := indexOf(c.english[:size])
		var silent tally
		for _, query := range queries {
			meaning, err := c.reader.Read(ctx, query)
			if err != nil {
				return err
			}
			silent.add(index, search.Query[int]{Text: query, Meaning: meaning, Limit: 1}, func(hits []search.Hit[int]) bool { return len(hits) == 0 })
		}
		fmt.Fprintf(out, "| %d | %s |\n", size, silent.share(len(queries)))
	}
	fmt.Fprintln(out)
	return nil
}

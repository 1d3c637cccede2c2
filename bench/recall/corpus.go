package recall

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"abumi/internal/adapter/embed"
	"abumi/internal/base/text"
	"abumi/internal/base/vector"
	"abumi/internal/base/wholefile"
	"abumi/internal/domain/project/search"
)

// others is how many real notes a paraphrase hides among.
const others = 1000

// few is how many notes a young project has.
const few = 20

type report struct {
	ID         string   `json:"id"`
	Title      string   `json:"title"`
	Text       string   `json:"text"`
	Duplicates []string `json:"duplicates"`
}

// note is a text as an index takes it, with its terms.
type note struct {
	search.Document
	terms []string
}

// corpus is the real notes, and a model that embeds each text once.
type corpus struct {
	embedder embed.Embedder
	reader   *search.Reader
	cache    string
	vectors  map[string]vector.Vector // by the model's id and the text

	reports           []report
	english, japanese []note // english[i] is reports[i]
}

func openCorpus(embedder embed.Embedder, cache string) (*corpus, error) {
	c := &corpus{embedder: embedder, cache: cache, vectors: map[string]vector.Vector{}}
	c.reader = search.NewReader(c.embed)
	data, err := os.ReadFile(cache)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	} else if err != nil {
		return nil, err
	}
	return c, gob.NewDecoder(bytes.NewReader(data)).Decode(&c.vectors)
}

func (c *corpus) save() error {
	if c.cache == "" {
		return nil
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(c.vectors); err != nil {
		return err
	}
	return wholefile.Write(c.cache, &data, 0o644)
}

func (c *corpus) embed(ctx context.Context, texts []string) ([]vector.Vector, error) {
	key := func(text string) string { return c.embedder.ID() + " " + text }
	missing := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return c.vectors[key(text)] != nil })
	for batch := range slices.Chunk(missing, 64) {
		vectors, err := c.embedder.Embed(ctx, batch)
		if err != nil {
			return nil, err
		}
		for i, text := range batch {
			c.vectors[key(text)] = vectors[i]
		}
	}
	vectors := make([]vector.Vector, len(texts))
	for i, text := range texts {
		vectors[i] = c.vectors[key(text)]
	}
	return vectors, nil
}

func (c *corpus) notes(ctx context.Context, texts []string) ([]note, error) {
	vectors, err := c.embed(ctx, texts)
	var analyzer search.Analyzer
	notes := make([]note, len(vectors))
	for i, v := range vectors {
		notes[i] = note{search.Document{Words: analyzer.Analyze(search.Field{Text: texts[i]}), Vector: v}, search.Terms(texts[i])}
	}
	return notes, err
}

func (c *corpus) load(ctx context.Context, reports, japanese string) (err error) {
	if c.reports, err = readJSONLines[report](reports); err != nil {
		return err
	}
	if len(c.reports) < others {
		return fmt.Errorf("%s has %d reports, and %d are needed", reports, len(c.reports), others)
	}
	var texts []string
	for _, r := range c.reports {
		texts = append(texts, r.Title+"\n"+r.Text)
	}
	if c.english, err = c.notes(ctx, texts); err != nil || japanese == "" {
		return err
	}
	if texts, err = readLines(japanese); err != nil {
		return err
	}
	c.japanese, err = c.notes(ctx, texts)
	return err
}

// indexOf returns an index whose keys are the positions of the notes.
func indexOf(notes []note) *search.Index[int] {
	index := new(search.Index[int])
	for i, n := range notes {
		index.Put(i, n.Document)
	}
	return index
}

func readLines(path string) ([]string, error) {
	data, err := os.ReadFile(path)
	return strings.FieldsFunc(string(text.Decode(data)), func(r rune) bool { return r == '\n' || r == '\r' }), err
}

func readJSONLines[T any](path string) ([]T, error) {
	lines, err := readLines(path)
	values := make([]T, len(lines))
	for i, line := range lines {
		if err := json.Unmarshal([]byte(line), &values[i]); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
	}
	return values, err
}

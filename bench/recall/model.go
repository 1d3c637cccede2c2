package recall

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"abumi/internal/adapter/embed"
	"abumi/internal/base/vector"
	"abumi/internal/domain/project/search"
)

// checkReference compares the model's vectors with those of another implementation.
func checkReference(ctx context.Context, out io.Writer, embedder embed.Embedder, path string) error {
	if path == "" {
		return nil
	}
	references, err := readJSONLines[struct {
		Text   string    `json:"text"`
		Vector []float32 `json:"vector"`
	}](path)
	if err != nil {
		return err
	}
	lowest := 1.0
	for _, r := range references {
		vectors, err := embedder.Embed(ctx, []string{r.Text})
		if err != nil {
			return err
		}
		if lowest = min(lowest, vectors[0].Cosine(vector.New(r.Vector))); lowest < 0.995 {
			return fmt.Errorf("the vector of %q has a cosine of only %.4f with the reference", r.Text, lowest)
		}
	}
	fmt.Fprintf(out, "## The model\n\nThe lowest cosine with the reference, over %d texts, is %.4f.\n\n", len(references), lowest)
	return nil
}

// time measures the ranker and the model in this process, on the reports repeated up to each size.
func (c *corpus) time(ctx context.Context, out io.Writer, sizes []int) error {
	fmt.Fprint(out, "## Speed\n\nTimes are the median and the 95th percentile, the model's work included.\n\n")
	fmt.Fprint(out, "| Notes | Build the index | Its memory | Search for a title | Embed a report and find similar ones |\n|---|---|---|---|---|\n")
	reader := search.NewReader(c.embedder.Embed)
	for _, size := range sizes {
		before, start := heap(), time.Now()
		index := new(search.Index[int])
		for i := range size {
			n := c.english[i%len(c.english)]
			index.Put(i, search.Document{Words: n.Words, Vector: slices.Clone(n.Vector)})
		}
		build, memory := time.Since(start), heap()-before
		searching, err := c.percentiles(func(r report) error {
			meaning, err := reader.Read(ctx, r.Title)
			index.Search(search.Query[int]{Text: r.Title, Meaning: meaning, Limit: 50})
			return err
		})
		if err != nil {
			return err
		}
		adding, err := c.percentiles(func(r report) error {
			vectors, err := c.embedder.Embed(ctx, []string{r.Text})
			if err == nil {
				index.Similar(search.Document{Words: search.Analyze(search.Field{Text: r.Text}), Vector: vectors[0]}, 5, nil)
			}
			return err
		})
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "| %d | %d ms | %d MB | %s | %s |\n", size, build.Milliseconds(), memory/1e6, searching, adding)
	}
	return nil
}

func (c *corpus) percentiles(work func(report) error) (string, error) {
	var times [100]time.Duration
	for i := range times {
		start := time.Now()
		if err := work(c.reports[i]); err != nil {
			return "", err
		}
		times[i] = time.Since(start)
	}
	slices.Sort(times[:])
	return fmt.Sprintf("%d / %d ms", times[49].Milliseconds(), times[94].Milliseconds()), nil
}

func heap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

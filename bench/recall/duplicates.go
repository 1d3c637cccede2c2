package recall

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"abumi/internal/domain/project/search"
)

// half sorts a report into the half that the ranker's weights were chosen on (0) or the other (1).
// It goes by the lowest id among the report and its duplicates, so a pair stays together.
func (r report) half() int {
	return int(crc32.ChecksumIEEE([]byte(slices.Min(append([]string{r.ID}, r.Duplicates...)))) % 2)
}

// recalls sums R@10 over some queries, for each way to rank.
type recalls struct{ queries, bm25, glossary, full float64 }

// findDuplicates asks with each title for the reports that maintainers marked as its duplicates.
func (c *corpus) findDuplicates(ctx context.Context, out io.Writer) error {
	index := indexOf(c.english)
	var halves [2]recalls
	for i, r := range c.reports {
		if len(r.Duplicates) == 0 {
			continue
		}
		meaning, err := c.reader.Read(ctx, r.Title)
		if err != nil {
			return err
		}
		query := search.Query[int]{Text: r.Title, Filter: func(key int) bool { return key != i }}
		hits, sum := index.Search(query), &halves[r.half()]
		sum.queries++
		sum.glossary += c.recallAt10(r, hits)
		slices.SortStableFunc(hits, func(a, b search.Hit[int]) int { return cmp.Compare(b.Words, a.Words) })
		sum.bm25 += c.recallAt10(r, hits)
		query.Meaning = meaning
		sum.full += c.recallAt10(r, index.Search(query))
	}
	fmt.Fprintf(out, "## Duplicate bug reports\n\nR@10 among %d reports.\n\n", len(c.reports))
	fmt.Fprint(out, "| | Queries | BM25 | Without the model | With it | Points over BM25 |\n|---|---|---|---|---|---|\n")
	a, b := halves[0], halves[1]
	a.print(out, "Tuning half")
	b.print(out, "Held-out half")
	recalls{a.queries + b.queries, a.bm25 + b.bm25, a.glossary + b.glossary, a.full + b.full}.print(out, "All")
	fmt.Fprintln(out)
	return nil
}

func (c *corpus) recallAt10(r report, hits []search.Hit[int]) float64 {
	var found float64
	for _, hit := range hits[:min(10, len(hits))] {
		if slices.Contains(r.Duplicates, c.reports[hit.Key].ID) {
			found++
		}
	}
	return found / float64(len(r.Duplicates))
}

func (r recalls) print(out io.Writer, name string) {
	n := r.queries
	fmt.Fprintf(out, "| %s | %.0f | %.3f | %.3f | %.3f | %+.1f |\n", name, n, r.bm25/n, r.glossary/n, r.full/n, 100*(r.full-r.bm25)/n)
}

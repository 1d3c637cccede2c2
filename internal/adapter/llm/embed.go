package llm

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"abumi/internal/adapter/trace"
	"abumi/internal/base/text"
)

// embedBatch is a number of texts that hosted and local servers all take at once.
const embedBatch = 32

// Embed returns a vector for each text, all of one length. A text is cut to most
// characters after the egress check, since a cut could hide a secret from it.
func (c *Client) Embed(ctx context.Context, texts []string, most int) (vectors [][]float32, usage Usage, err error) {
	if err := c.egress(ctx, &texts, nil); err != nil {
		return nil, usage, err
	}
	inputs := make([]string, len(texts))
	for i, t := range texts {
		inputs[i] = cmp.Or(text.Clip(strings.TrimSpace(t), most), ".") // servers refuse an empty text
	}
	ctx, span := trace.Start(ctx, trace.Model, "embed", text.Count(len(texts), "text"))
	defer func() {
		span.Generated(c.Model(), usage.Input, usage.Output)
		span.End(text.Count(len(vectors), "vector"), err)
	}()
	for batch := range slices.Chunk(inputs, embedBatch) {
		var resp struct {
			Data []struct {
				Index     int
				Embedding []float32
			}
			Usage Usage
		}
		if err := c.post(ctx, "embeddings", map[string]any{"model": c.Model(), "input": batch, "encoding_format": "float"}, &resp); err != nil {
			return nil, usage, err
		}
		usage = usage.Add(resp.Usage)
		ordered := make([][]float32, len(batch))
		for _, item := range resp.Data {
			if item.Index < 0 || item.Index >= len(batch) || ordered[item.Index] != nil {
				return nil, usage, malformed("it has a vector at the index %d, which is taken or out of range", item.Index)
			}
			ordered[item.Index] = item.Embedding
		}
		vectors = append(vectors, ordered...)
		if slices.ContainsFunc(ordered, func(v []float32) bool { return len(v) == 0 || len(v) != len(vectors[0]) }) {
			return nil, usage, malformed("a vector is missing, or they differ in length")
		}
	}
	return vectors, usage, nil
}

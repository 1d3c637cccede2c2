package llm

import (
	"context"
	"slices"
)

// embedBatch is a number of texts that hosted and local servers all take at once.
const embedBatch = 32

// Embed returns a vector for each text, all of one length. The model is named
// here, since the configured one is for chat.
func (c *Client) Embed(ctx context.Context, model string, texts []string) ([][]float32, Usage, error) {
	var vectors [][]float32
	var usage Usage
	for batch := range slices.Chunk(texts, embedBatch) {
		var resp struct {
			Data []struct {
				Index     int
				Embedding []float32
			}
			Usage Usage
		}
		if err := c.post(ctx, "embeddings", map[string]any{"model": model, "input": batch, "encoding_format": "float"}, &resp); err != nil {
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

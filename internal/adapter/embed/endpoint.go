package embed

import (
	"context"

	"abumi/internal/adapter/llm"
	"abumi/internal/base/fault"
	"abumi/internal/base/vector"
)

// mostCharacters keeps a text within the 512 tokens that small served models take.
const mostCharacters = 500

// Endpoint returns what the user has set in place of the local model. Its variables are not the language
// model's, so that naming a language model sends it no memory, and its key goes to no other server.
func Endpoint(getenv func(string) string) llm.Config { return llm.FromEnv(getenv, "ABUMI_EMBED_") }

// UsesEndpoint reports whether the user has named an endpoint in place of the local model.
func UsesEndpoint(getenv func(string) string) bool { return Endpoint(getenv).URL.Value != "" }

type egressKey struct{}

// WithEgress returns a context under which an endpoint is sent what passes the check. One embedder
// serves all projects, so the check comes with each call; without one, nothing is sent.
func WithEgress(ctx context.Context, egress llm.Egress) context.Context {
	return context.WithValue(ctx, egressKey{}, egress)
}

func egressOfCall(ctx context.Context, value any, sources []string) error {
	if egress, ok := ctx.Value(egressKey{}).(llm.Egress); ok {
		return egress(ctx, value, sources)
	}
	return fault.Denied.Errorf("nothing is sent to the embedding endpoint outside a project, whose policy says what may go")
}

// endpoint asks a server that speaks OpenAI's embeddings API.
type endpoint struct {
	client *llm.Client
}

func openEndpoint(getenv func(string) string) (Embedder, error) {
	client, err := Endpoint(getenv).Open(egressOfCall)
	if err != nil {
		return nil, err
	}
	return endpoint{client}, nil
}

func (e endpoint) ID() string { return "endpoint:" + e.client.Model() }

func (e endpoint) Embed(ctx context.Context, texts []string) ([]vector.Vector, error) {
	values, _, err := e.client.Embed(ctx, texts, mostCharacters)
	if err != nil {
		return nil, err
	}
	vectors := make([]vector.Vector, len(values))
	for i := range values {
		vectors[i] = vector.New(values[i])
	}
	return vectors, nil
}

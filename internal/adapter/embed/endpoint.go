package embed

import (
	"cmp"
	"context"
	"strings"

	"abumi/internal/adapter/llm"
	"abumi/internal/base/text"
	"abumi/internal/base/vector"
)

// mostCharacters keeps a text within the 512 tokens that small served models take.
const mostCharacters = 500

// UsesEndpoint reports whether the user has named an endpoint in place of the local model.
func UsesEndpoint(getenv func(string) string) bool {
	return strings.TrimSpace(getenv(ownVariables(llm.EnvURL))) != ""
}

// ownVariables puts the endpoint's variables in place of the language model's. They are separate,
// so that naming a language model sends it no memory, and its key goes to no other server.
func ownVariables(s string) string { return strings.ReplaceAll(s, "ABUMI_LLM_", "ABUMI_EMBED_") }

// endpoint asks a server that speaks OpenAI's embeddings API.
type endpoint struct {
	client *llm.Client
}

func openEndpoint(getenv func(string) string) (Embedder, error) {
	client, err := llm.FromEnv(func(name string) string { return getenv(ownVariables(name)) })
	if err != nil {
		return nil, endpointError{err}
	}
	return endpoint{client}, nil
}

func (e endpoint) ID() string { return "endpoint:" + e.client.Model() }

func (e endpoint) Embed(ctx context.Context, texts []string) ([]vector.Vector, error) {
	inputs := make([]string, len(texts))
	for i, t := range texts {
		inputs[i] = cmp.Or(text.Clip(strings.TrimSpace(t), mostCharacters), ".") // servers refuse an empty text
	}
	values, _, err := e.client.Embed(ctx, e.client.Model(), inputs)
	if err != nil {
		return nil, endpointError{err}
	}
	vectors := make([]vector.Vector, len(values))
	for i := range values {
		vectors[i] = vector.New(values[i])
	}
	return vectors, nil
}

// endpointError is an error of the client that names the variables which the user has set.
type endpointError struct{ cause error }

func (e endpointError) Error() string { return ownVariables(e.cause.Error()) }
func (e endpointError) Unwrap() error { return e.cause }

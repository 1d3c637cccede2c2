// Package embed turns texts into vectors of their meaning, with a sentence model that runs in
// this process or with an endpoint that the user names.
package embed

import (
	"context"

	"abumi/internal/base/vector"
)

// Embedder gives the meaning of texts. It is safe for concurrent use.
type Embedder interface {
	// ID changes whenever the vectors would. Only vectors of one ID can be compared.
	ID() string
	// Embed returns a vector for each text, in order.
	Embed(ctx context.Context, texts []string) ([]vector.Vector, error)
}

// Open returns the embedder that the environment names, given abumi's home folder. It is cheap:
// nothing is loaded before the first Embed. If no model has been pulled, the error is of kind
// fault.NotFound and says how to get one.
func Open(home string, getenv func(string) string) (Embedder, error) {
	if UsesEndpoint(getenv) {
		return openEndpoint(getenv)
	}
	return granite().open(home, getenv)
}

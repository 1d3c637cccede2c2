package checkpoint

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"abumi/internal/adapter/embed"
	"abumi/internal/adapter/llm"
	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/vector"
	"abumi/internal/core/policy"
	"abumi/internal/domain/oversight/settings"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/search"
)

// Model returns the client for a model of the settings, or for that of the environment if name is "".
// All that it sends passes the egress checkpoint, and each call is a span.
func (c *Post) Model(name string) (*llm.Client, error) {
	config := llm.FromEnv(c.project.Getenv, llm.EnvPrefix)
	if name == "" {
		return config.Open(c.egress(settings.Model, config.URL.Name))
	}
	if err := c.Policy()[0].Mistakes.Err(); err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range c.layers().settings.Models {
		if names = append(names, entry.Key.Text); entry.Key.Text != name {
			continue
		}
		e, in := entry.Value, " of the model "+name+" in "+settings.File
		config.URL, config.Model = llm.Setting{Name: "the url" + in, Value: strings.TrimSpace(e.URL)}, llm.Setting{Name: "the model" + in, Value: e.Model}
		config.Key = llm.Setting{Name: cmp.Or(e.KeyEnv, "keyEnv"+in), Value: strings.TrimSpace(c.project.Getenv(e.KeyEnv))}
		return config.Open(c.egress("models:" + name))
	}
	fix := "add it under models"
	if nearest := diag.Nearest(name, names); nearest != "" {
		fix += ", or write " + nearest
	}
	return nil, fault.NotFound.Errorf("%s in abumi's home has no model %q: %s", settings.File, name, fix)
}

func (c *Post) egress(endpoint string, variables ...string) llm.Egress {
	return func(ctx context.Context, value any, sources []string) error {
		home, _ := c.project.Home() // without one there are no settings
		if err := c.project.RefusePlantedEndpoint(ctx, filepath.Join(home, settings.File), variables...); err != nil {
			return err
		}
		return c.PassValue(ctx, policy.Action{Checkpoint: policy.Egress, Endpoint: endpoint, Reads: sources}, value)
	}
}

// Embedder is [project.Host.Embedder] for a project's texts, which reach an endpoint only through its egress checkpoint.
func Embedder(p *project.Project) (embed.Embedder, error) {
	embedder, err := p.Embedder()
	if err != nil {
		return nil, err
	}
	return screened{embedder, p}, nil
}

// Meaning is [project.Host.Meaning], likewise.
func Meaning(ctx context.Context, p *project.Project, query string) (search.Meaning, error) {
	return p.Meaning(embedding(ctx, p), query)
}

type screened struct {
	embed.Embedder
	project *project.Project
}

func (s screened) Embed(ctx context.Context, texts []string) ([]vector.Vector, error) {
	return s.Embedder.Embed(embedding(ctx, s.project), texts)
}

func embedding(ctx context.Context, p *project.Project) context.Context {
	// An index keeps its embedder long after the project was opened.
	return embed.WithEgress(ctx, func(ctx context.Context, value any, sources []string) error {
		return For(p.Reopen(), "", nil).egress(settings.Embeddings, embed.Endpoint(p.Getenv).URL.Name)(ctx, value, sources)
	})
}

// reachesLocal looks up in the settings where an action leads: to its endpoint, or else to the agent's model.
func (c *Post) reachesLocal(action policy.Action) bool {
	endpoint, address := c.Endpoint, ""
	if action.Checkpoint == policy.Egress {
		endpoint, address = action.Endpoint, action.Address
	}
	switch {
	case address != "":
	case endpoint == settings.Model:
		address = llm.FromEnv(c.project.Getenv, llm.EnvPrefix).URL.Value
	case endpoint == settings.Embeddings:
		address = embed.Endpoint(c.project.Getenv).URL.Value
	}
	return c.layers().settings.IsLocal(endpoint, address)
}

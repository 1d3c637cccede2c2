package overview

import (
	"cmp"
	"context"
	"slices"

	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/project"
	"abumi/internal/domain/status/prose"
)

// Memory is one memory, ready to be shown and judged.
type Memory struct {
	memory.Detail
	memory.Assessment
	Body []prose.Node `json:"body"`
}

// ReadMemory returns the memory with this id or title.
func ReadMemory(ctx context.Context, p *project.Project, ref string) (Memory, error) {
	detail, err := memory.Show(ctx, p, ref)
	if err != nil {
		return Memory{}, err
	}
	m := Memory{Detail: detail}
	for _, node := range prose.Parse(detail.Memory.Content, nil) {
		m.Body = appendLinked(m.Body, node, detail.Memory.Links)
	}
	m.Assessment, err = memory.Assess(ctx, p, detail.Memory.ID)
	return m, err
}

// appendLinked appends a node, with each [[link]] in its text as a node of its own.
func appendLinked(body []prose.Node, node prose.Node, links []memory.Link) []prose.Node {
	if node.Kind != "text" {
		return append(body, node)
	}
	words, done := node.Text, 0
	for written := range memory.WikiLinks(words) {
		i := slices.IndexFunc(links, func(l memory.Link) bool { return l.Target == written.Target })
		if i < 0 {
			continue
		}
		node.Text, done = words[done:written.Start], written.End
		body = append(body, node, prose.Node{
			Depth: node.Depth, Kind: "link", Text: cmp.Or(written.Label, written.Target), Target: prose.Target{To: links[i].To, ID: links[i].ID},
		})
	}
	node.Text = words[done:]
	return append(body, node)
}

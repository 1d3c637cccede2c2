package traces

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/adapter/trace"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// List returns the traces that were last added to.
func List(ctx context.Context, p *project.Project, limit int) (Listing, error) {
	s, err := openSettled(ctx, p)
	if err != nil {
		return Listing{}, err
	}
	heads, err := s.heads(ctx, `kept_at > 0 ORDER BY kept_at DESC, id LIMIT $2`, limit)
	if err != nil {
		return Listing{}, err
	}
	var listing Listing
	for _, h := range heads {
		summary, err := s.summary(ctx, h)
		if err != nil {
			return Listing{}, err
		}
		listing.Traces = append(listing.Traces, summary)
	}
	return listing, nil
}

func openSettled(ctx context.Context, p *project.Project) (shelf, error) {
	if err := Settle(ctx, p); err != nil {
		return shelf{}, err
	}
	return open(ctx, p)
}

func (sub subject) summary() Summary {
	title := text.Clip(text.Line(cmp.Or(sub.root.Input, sub.root.Name)), maxLabel)
	return Summary{ID: sub.id, TraceID: string(sub.trace), Kind: kindOf(sub.id), Title: title, Agent: sub.agent, Open: sub.live}
}

// summary describes a trace without reading its spans.
func (s shelf) summary(ctx context.Context, h head) (Summary, error) {
	sub, err := s.subject(ctx, h)
	if err != nil {
		return Summary{}, err
	}
	m := sub.summary()
	var start int64
	err = s.db.Each(ctx, func(scan store.Scan) error {
		return scan(&start, &m.SpanCount, &m.Errors, &m.InputTokens, &m.OutputTokens)
	}, `
		SELECT MIN(started_at), CAST(SUM(spans) + 1 AS BIGINT), CAST(SUM(errors) AS BIGINT), CAST(SUM(input_tokens) AS BIGINT), CAST(SUM(output_tokens) AS BIGINT)
		FROM trace_pieces WHERE project = $1 AND trace = $2 GROUP BY trace`, s.db.ID, h.id)
	m.Start = time.UnixMilli(cmp.Or(start, h.keptAt.UnixMilli())).UTC()
	m.Micros = max(0, h.keptAt.Sub(m.Start).Microseconds())
	return m, err
}

// Get returns the trace of a session or a run, with those that it started inside it, or all that has a trace id.
// Without texts, its spans have no input or output.
func Get(ctx context.Context, p *project.Project, id string, texts bool) (Trace, error) {
	s, err := openSettled(ctx, p)
	if err != nil {
		return Trace{}, err
	}
	id = strings.TrimSpace(id)
	const mostJoined = 500
	family, err := s.heads(ctx, `trace_id = COALESCE((SELECT trace_id FROM traces WHERE project = $1 AND id = $2), $3)
		ORDER BY id <> $2, called_at, id LIMIT $4`, id, strings.ToLower(id), mostJoined)
	if err != nil {
		return Trace{}, err
	}
	if len(family) == 0 {
		return Trace{}, fault.NotFound.Errorf("this project keeps no trace %s: `abumi trace` lists those that it has", text.Quote(text.Clip(id, 80)))
	}
	var (
		nodes    []*node
		subjects = map[*node]subject{}
	)
	for _, h := range family {
		sub, err := s.subject(ctx, h)
		if err != nil {
			return Trace{}, err
		}
		strand, err := s.strand(ctx, sub)
		if err != nil {
			return Trace{}, err
		}
		nodes, subjects[strand[0]] = append(nodes, strand...), sub
	}
	top, summary := topOf(id, link(nodes, subjects), nodes[0], subjects)
	return draw(top, summary, texts), nil
}

// topOf returns the span to draw from: the root that was asked for, or else the only one, or else a new one over all.
func topOf(id string, roots []*node, first *node, subjects map[*node]subject) (*node, Summary) {
	if subjects[first].id == id || len(roots) == 0 {
		roots = []*node{first}
	}
	if len(roots) == 1 {
		return roots[0], subjects[roots[0]].summary()
	}
	top := &node{inside: roots, status: OK, Entry: trace.Entry{
		ID: trace.SpanOf(id), Name: "trace " + id, Layer: trace.Dispatch, Start: roots[0].Start, End: roots[0].End,
		Output: text.Count(len(roots), "trace") + " with one caller",
	}}
	live := slices.ContainsFunc(roots, func(n *node) bool { return n.status == Open })
	return top, Summary{ID: id, TraceID: string(subjects[first].trace), Kind: ofCalls, Title: top.Output, Open: live}
}

package traces

import (
	"context"
	"errors"
	"fmt"
	"time"

	"abumi/internal/adapter/trace"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// Sent says where this machine's spans went.
type Sent struct {
	Spans     int    `json:"spans"`
	Server    string `json:"server,omitempty"`
	Collector string `json:"collector,omitempty"`
}

// Markdown words it.
func (s Sent) Markdown() string {
	switch {
	case s.Server != "":
		return fmt.Sprintf("Sent %s to the team server at %s, which exports them if it is set to.\n", text.Count(s.Spans, "span"), s.Server)
	case s.Collector != "":
		return fmt.Sprintf("Exported %s to %s.\n", text.Count(s.Spans, "span"), s.Collector)
	default:
		return "Nothing was exported: set " + trace.ExportVariable + " to otlp or langfuse.\n"
	}
}

// Upload sends the spans that this machine holds to the project's team server. Without one it does nothing.
func Upload(ctx context.Context, p *project.Project) (Sent, error) {
	server, err := p.Server(ctx)
	if server == nil || err != nil {
		return Sent{}, err
	}
	_ = keeperOf(p.Host).flush(false) // what is in the spool can go all the same
	spans, err := deliver(ctx, p, func(pieces []Piece) error {
		if len(pieces) == 0 {
			return nil
		}
		return server.Read(ctx, "add_spans", map[string]any{"pieces": pieces}, &struct{}{})
	})
	return Sent{Spans: spans, Server: server.Address}, err
}

// Send moves this machine's spans on: to the team server, or else to the collector if export is on.
// It waits a while for another process that is exporting, since that may have missed the latest.
func Send(ctx context.Context, p *project.Project, all bool) (Sent, error) {
	if sent, err := Upload(ctx, p); sent.Server != "" || err != nil {
		return sent, err
	}
	collector, err := trace.FromEnv(p.Getenv)
	if collector == nil {
		return Sent{}, errors.Join(err, Settle(ctx, p))
	}
	const pause, attempts = 100 * time.Millisecond, 100
	for attempt := 1; ; attempt++ {
		spans, err := Export(ctx, p, collector, all)
		if !errors.Is(err, ErrExporting) || attempt == attempts {
			return Sent{Spans: spans, Collector: collector.Address()}, err
		}
		time.Sleep(pause)
	}
}

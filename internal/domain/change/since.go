package change

import (
	"context"
	"time"

	"abumi/internal/domain/project"
)

// Since returns the requests that were drafted at or after a time, the newest first.
func Since(ctx context.Context, p *project.Project, t time.Time) ([]Request, error) {
	r, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	return r.find(ctx, `created_at >= $2`, t.UnixMilli())
}

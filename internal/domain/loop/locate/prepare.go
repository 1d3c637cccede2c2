package locate

import (
	"context"

	"abumi/internal/domain/loop/locate/code"
	"abumi/internal/domain/project"
)

// Prepare indexes the code of a project that has a record, since the hook has no time to.
// It tells of no failure: the first task meets the same one, and reports it.
func Prepare(ctx context.Context, p *project.Project) {
	if p.HasRecord() {
		_, _ = code.Open(ctx, p)
	}
}

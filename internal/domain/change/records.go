package change

import (
	"context"

	"abumi/internal/base/fault"
	"abumi/internal/core/record"
	"abumi/internal/domain/project"
)

// Records returns the record as it is, and as approving an open request would leave it.
func Records(ctx context.Context, p *project.Project, id string) (before, after *record.Record, err error) {
	request, err := Get(ctx, p, id)
	if err != nil {
		return nil, nil, err
	}
	if request.Status != Open {
		return nil, nil, fault.Conflict.Errorf("change request %s is %s: only an open one can be tried on the record", request.ID, request.Status)
	}
	rec, err := p.RequireRecord()
	if err != nil {
		return nil, nil, err
	}
	e, err := request.replay(rec)
	if err != nil {
		return nil, nil, err
	}
	return e.before, e.after, nil
}

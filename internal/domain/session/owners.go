package session

import (
	"context"
	"fmt"
	"strings"
	"time"

	"abumi/internal/domain/project"
)

// OfOwners returns the sessions of some conversations and MCP connections that have been heard from since a time.
func OfOwners(ctx context.Context, p *project.Project, since time.Time, owners ...string) ([]Session, error) {
	r, err := open(ctx, p)
	if err != nil || len(owners) == 0 {
		return nil, err
	}
	args, marks := []any{since.UnixMilli()}, make([]string, len(owners))
	for i, owner := range owners {
		args, marks[i] = append(args, owner), fmt.Sprint("$", i+3)
	}
	list := strings.Join(marks, ", ")
	return r.find(ctx, `heartbeat_at >= $2 AND (client IN (`+list+`) OR connection IN (`+list+`))`, args...)
}

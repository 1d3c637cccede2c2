package git

import (
	"context"
	"strings"
)

// Tracked returns the files of the index that lie in the folder dir, by their paths from there.
func (r *Repo) Tracked(ctx context.Context, dir string) ([]string, error) {
	listed, err := r.Run(ctx, "-C", dir, "ls-files", "-z", "--cached")
	return strings.FieldsFunc(listed, func(c rune) bool { return c == 0 }), err
}

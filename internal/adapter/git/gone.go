package git

import (
	"context"
	"slices"
	"strings"
)

// EverAdded returns the files at or under the paths that some commit of HEAD added, whether or not they are still there.
func (p Past) EverAdded(ctx context.Context, paths []string) ([]string, error) {
	args := []string{"log", "-z", "--format=", "--name-only", "--relative", "--root", "--no-renames", "--no-follow", "--no-show-signature", "--diff-filter=A", "HEAD", "--"}
	return p.git().List(ctx, slices.Concat(args, paths)...)
}

// IsWhole reports whether there is a history to ask: more than one commit, and none cut off.
func (p Past) IsWhole(ctx context.Context) bool {
	out, err := p.git().Run(ctx, "rev-parse", "--is-shallow-repository", "--quiet", "--verify", "HEAD^")
	return err == nil && strings.HasPrefix(out, "false")
}

// LastWith returns the latest commit of HEAD that has the path, or "" if none has.
func (p Past) LastWith(ctx context.Context, path string) (string, error) {
	if there, err := p.git().List(ctx, "ls-tree", "-z", "--name-only", "HEAD", "--", path); err != nil || len(there) > 0 {
		return "HEAD", err
	}
	removal, err := p.git().Run(ctx, "rev-list", "-1", "HEAD", "--", path)
	if err != nil || removal == "" {
		return "", err
	}
	return p.Repo.Resolve(ctx, removal+"^")
}

package git

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"
)

// Config returns a setting, or "" if it is not set or r is nil.
func (r *Repo) Config(ctx context.Context, key string) string {
	if r == nil {
		return ""
	}
	value, _ := r.Run(ctx, "config", "--get", key) // git reports a missing key as a failure
	return value
}

// Origin returns the origin's URL in one spelling for all ways of writing it,
// without any credentials, or "" if there is no origin.
func (r *Repo) Origin(ctx context.Context) string {
	remote := r.Config(ctx, "remote.origin.url")
	if remote == "" {
		return ""
	}
	return normalise(remote, r.Root)
}

func normalise(remote, root string) string {
	trim := func(path string) string { return strings.TrimSuffix(strings.Trim(path, "/"), ".git") }
	if u, err := url.Parse(remote); err == nil && u.Host != "" {
		return strings.ToLower(u.Hostname() + "/" + trim(u.Path))
	}
	remote = strings.TrimPrefix(remote, "file://")
	if at := strings.LastIndexByte(remote, '@'); at >= 0 && strings.Contains(remote, ":") {
		remote = remote[at+1:]
	}
	// host:path, unless the host is a drive letter or part of a path.
	if host, path, ok := strings.Cut(remote, ":"); ok && len(host) > 1 && !strings.ContainsAny(host, `/\`) {
		return strings.ToLower(host + "/" + trim(path))
	}
	return trim(filepath.ToSlash(resolve(root, remote)))
}

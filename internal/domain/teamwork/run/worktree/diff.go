package worktree

import (
	"bytes"
	"context"
	"slices"
	"strconv"
	"strings"

	"abumi/internal/base/fault"
)

// File is one changed file. A binary one counts no lines.
type File struct {
	Path    string `json:"path"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
}

// diff makes no use of settings that would run a program or hide a change.
func diff(from, to string, pathspecs []string, options ...string) []string {
	return slices.Concat([]string{"diff-tree", "-r", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"}, options, []string{from, to, "--"}, pathspecs)
}

// Changed returns the files that differ between two commits.
func (g Git) Changed(ctx context.Context, from, to string, pathspecs ...string) ([]File, error) {
	if from == to {
		return nil, nil
	}
	lines, err := g.git().List(ctx, diff(from, to, pathspecs, "--numstat", "-z", "--no-renames")...)
	var files []File
	for _, line := range lines {
		if fields := strings.SplitN(line, "\t", 3); len(fields) == 3 {
			added, _ := strconv.Atoi(fields[0]) // "-" for a binary file
			removed, _ := strconv.Atoi(fields[1])
			files = append(files, File{fields[2], added, removed})
		}
	}
	return files, err
}

// Patch returns the diff between two commits, up to the last whole line within limit bytes.
func (g Git) Patch(ctx context.Context, from, to string, limit int, pathspecs ...string) (patch string, cut bool, err error) {
	if from == to {
		return "", false, nil
	}
	out := capped{limit: limit}
	err = g.git().Stream(ctx, nil, &out, diff(from, to, pathspecs, "--patch", "--find-renames")...)
	if out.over {
		out.data = out.data[:bytes.LastIndexByte(out.data, '\n')+1]
	}
	return string(out.data), out.over, err
}

// maxPack is the most that one turn may add to a run, compressed.
const maxPack = 100 << 20

// Pack returns what a repository that has the known commits lacks of tip.
func (g Git) Pack(ctx context.Context, tip string, known ...string) ([]byte, error) {
	revisions := []byte(tip + "\n")
	for _, commit := range known {
		if commit != "" {
			revisions = append(revisions, "^"+commit+"\n"...)
		}
	}
	out := capped{limit: maxPack}
	err := g.git().Stream(ctx, revisions, &out, "pack-objects", "--quiet", "--revs", "--stdout")
	if out.over {
		return nil, fault.Invalid.Errorf("the commit %.12s adds more than %d MB: take what was generated out of it and ignore it, in %s", tip, maxPack>>20, g.Root)
	}
	return out.data, err
}

// Unpack adds what [Git.Pack] returned.
func (g Git) Unpack(ctx context.Context, pack []byte) error {
	return g.git().Stream(ctx, pack, nil, "unpack-objects", "-q")
}

// capped keeps the start of what it is given.
type capped struct {
	limit int
	data  []byte
	over  bool
}

func (c *capped) Write(p []byte) (int, error) {
	n := min(len(p), c.limit-len(c.data))
	c.data, c.over = append(c.data, p[:n]...), c.over || n < len(p)
	return len(p), nil
}

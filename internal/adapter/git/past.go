package git

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Past reads the history of one folder of a repository. Its paths start from that folder.
type Past struct {
	Repo *Repo
	Dir  string // absolute
}

func (p Past) git() Runner {
	return Runner{Repo: p.Repo, Dir: p.Dir, Options: []string{"--literal-pathspecs"}}
}

// Shared returns the last commit that HEAD has in common with another. If this clone
// lacks that one, it returns the last that HEAD had at the given time, which may be none.
func (p Past) Shared(ctx context.Context, commit string, at time.Time) (string, error) {
	if shared, err := p.git().Run(ctx, "merge-base", "--end-of-options", commit, "HEAD"); err == nil {
		return shared, nil
	}
	return p.git().Run(ctx, "rev-list", "-1", "--first-parent", "--before="+at.Format(time.RFC3339), "HEAD")
}

// Files lists the files of a commit.
func (p Past) Files(ctx context.Context, commit string) ([]string, error) {
	return p.git().List(ctx, "ls-tree", "-r", "-z", "--name-only", "--end-of-options", commit)
}

// Read returns a file as a commit has it.
func (p Past) Read(ctx context.Context, commit, path string) ([]byte, error) {
	return p.git().Output(ctx, nil, "cat-file", "blob", "--end-of-options", commit+":./"+path)
}

// ChangedBetween lists the files in which two commits differ.
func (p Past) ChangedBetween(ctx context.Context, from, to string) ([]string, error) {
	return p.changed(ctx, from+".."+to)
}

func (p Past) changed(ctx context.Context, sides string) ([]string, error) {
	return p.git().List(ctx, "diff", "--name-only", "-z", "--relative", "--no-renames", "--ignore-submodules", "--end-of-options", sides, "--")
}

// ChangedSince lists the files in which the work tree differs from a commit, new ones included.
func (p Past) ChangedSince(ctx context.Context, commit string) ([]string, error) {
	changed, err := p.changed(ctx, commit)
	if err != nil {
		return nil, err
	}
	added, err := p.git().List(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	return append(changed, added...), err
}

// Touched reports whether a commit of HEAD since base changed the path, and if word is given, a line with it.
func (p Past) Touched(ctx context.Context, base, path, word string) (bool, error) {
	args := []string{"log", "-1", "--format=%H", "--no-show-signature", "--full-history", "--no-textconv"}
	if word != "" {
		args = append(args, "-G"+regexp.QuoteMeta(word))
	}
	found, err := p.git().Run(ctx, append(args, "--end-of-options", base+"..HEAD", "--", path)...)
	return found != "", err
}

// AddedLines returns the lines that the commits of HEAD since base added to these files, kept or not.
func (p Past) AddedLines(ctx context.Context, base string, paths []string) ([]string, error) {
	const mostCommits = 500
	args := []string{"log", fmt.Sprint("-", mostCommits), "--patch", "--unified=0", "--format=", "--no-show-signature",
		"--no-color", "--no-ext-diff", "--no-textconv", "--end-of-options", base + "..HEAD", "--"}
	patches, err := p.git().Run(ctx, slices.Concat(args, paths)...)
	var lines []string
	for line := range strings.Lines(patches) {
		if added, ok := strings.CutPrefix(line, "+"); ok {
			lines = append(lines, added)
		}
	}
	return lines, err
}

package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"abumi/internal/base/digest"
)

// Blind returns a variable under which git, in this worktree, shows a placeholder for each version of the files
// that hides picks by their paths from the top. It uses replacement refs, so history is otherwise as it was, other
// repositories are not affected, and the refs go with the worktree. A program that tells git to ignore them sees all.
func (r *Repo) Blind(ctx context.Context, hides func(path string) bool, placeholder string) (string, error) {
	blobs, err := r.versionsOf(ctx, hides)
	if err != nil {
		return "", err
	}
	git := Runner{Repo: r, Options: []string{"-c", "core.hooksPath=" + os.DevNull}}
	stand, err := git.Output(ctx, []byte(placeholder), "hash-object", "-w", "--stdin")
	if err != nil {
		return "", err
	}
	base := "refs/worktree/abumi-withheld/" + digest.Hex(strings.Join(blobs, " "), 6) + "/"
	updates := []byte{}
	for _, blob := range blobs {
		if blob != strings.TrimSpace(string(stand)) {
			updates = fmt.Appendf(updates, "update %s%s %s", base, blob, stand)
		}
	}
	return "GIT_REPLACE_REF_BASE=" + base, git.Stream(ctx, updates, nil, "update-ref", "--stdin")
}

// versionsOf returns the blobs that the chosen files have had on any branch, in order, less those that another file has now.
func (r *Repo) versionsOf(ctx context.Context, choose func(string) bool) ([]string, error) {
	answers, blobs := map[string]bool{}, map[string]bool{}
	chosen := func(path string) bool {
		if _, known := answers[path]; !known {
			answers[path] = choose(path)
		}
		return answers[path]
	}
	err := r.eachVersion(ctx, func(path, blob string) {
		if chosen(path) {
			blobs[blob] = true
		}
	})
	if err != nil {
		return nil, err
	}
	present, err := Runner{Repo: r}.List(ctx, "ls-files", "--stage", "-z")
	for _, entry := range present {
		if about, path, _ := strings.Cut(entry, "\t"); !chosen(path) {
			delete(blobs, strings.Fields(about)[1]) // mode, id, stage
		}
	}
	return slices.Sorted(maps.Keys(blobs)), err
}

// eachVersion visits what each commit has written, without holding the whole history in memory.
func (r *Repo) eachVersion(ctx context.Context, visit func(path, blob string)) error {
	commits, err := Runner{Repo: r}.Output(ctx, nil, "rev-list", "--single-worktree", "--all")
	if err != nil {
		return err
	}
	in, out := io.Pipe()
	go func() {
		out.CloseWithError(Runner{Repo: r}.Stream(ctx, commits, out,
			"diff-tree", "--stdin", "-r", "-c", "--root", "--raw", "--no-abbrev", "--no-renames", "--no-commit-id", "--ignore-submodules", "-z"))
	}()
	for entries := bufio.NewReader(in); ; {
		about, _ := entries.ReadString(0) // an error comes again
		path, err := entries.ReadString(0)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		// The modes of the parents and of the result, their ids likewise, and a status.
		if f := strings.Fields(about); len(f) >= 5 && f[len(f)/2-1] != missingMode && f[len(f)/2-1] != submoduleMode {
			visit(strings.TrimSuffix(path, "\x00"), f[len(f)-2])
		}
	}
}

package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"abumi/internal/base/fault"
)

// Versions is another state of a folder, given by how it differs: the content
// that each differing file has there, by path from the folder, and nil for one that is not there.
type Versions map[string][]byte

// ForkPoint returns the commit that ref names, and the last one that HEAD shares with it.
func (r *Repo) ForkPoint(ctx context.Context, ref string) (tip, shared string, err error) {
	_, notShallow := os.Stat(filepath.Join(r.CommonDir, "shallow"))
	switch tip, err = r.Resolve(ctx, ref); {
	case err != nil:
		return "", "", err
	case tip == "" && notShallow == nil:
		return "", "", fault.NotFound.Errorf("this shallow clone has no commit %q: %s", ref, deepen)
	case tip == "":
		return "", "", fault.NotFound.Errorf("no commit is called %q: fetch it, or give another, such as origin/main", ref)
	}
	shared, err = r.Run(ctx, "merge-base", tip, "HEAD")
	switch {
	case err == nil || !SaidNo(err):
		return tip, shared, err
	case notShallow == nil:
		return "", "", fault.NotFound.Errorf("this shallow clone does not reach back to where HEAD left %s: %s", ref, deepen)
	default:
		return "", "", fault.NotFound.Errorf("HEAD shares no history with %s: give the branch that this one started from", ref)
	}
}

const deepen = "fetch the base branch with `git fetch --unshallow`; in GitHub Actions set fetch-depth: 0, and in GitLab GIT_DEPTH: 0"

// AtCommit returns how a commit differs from the work tree in the folder dir.
func (r *Repo) AtCommit(ctx context.Context, dir, commit string) (Versions, error) {
	return r.versions(ctx, dir, true, "--end-of-options", commit)
}

// AtIndex returns how the index differs from the work tree in the folder dir.
func (r *Repo) AtIndex(ctx context.Context, dir string) (Versions, error) {
	return r.versions(ctx, dir, true)
}

// BeforeStaging returns how HEAD differs from the index in the folder dir.
func (r *Repo) BeforeStaging(ctx context.Context, dir string) (Versions, error) {
	return r.versions(ctx, dir, false, "--cached")
}

// versions reads the old side of a diff. Symbolic links and submodules count as unchanged.
func (r *Repo) versions(ctx context.Context, dir string, untracked bool, sides ...string) (Versions, error) {
	inside, err := filepath.Rel(r.Root, dir)
	if err != nil {
		return nil, fmt.Errorf("find %s in its repository: %w", dir, err)
	}
	prefix := strings.TrimPrefix(filepath.ToSlash(inside)+"/", "./")
	pathspec := ":(top,literal)" + prefix
	var (
		listing  sync.WaitGroup
		listed   []string
		unlisted error
	)
	if untracked {
		listing.Go(func() {
			listed, unlisted = Runner{Repo: r}.List(ctx, "ls-files", "-z", "--others", "--exclude-standard", "--", pathspec)
		})
	}
	args := append([]string{"diff", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff", "--ignore-submodules"}, sides...)
	changes, err := rawChanges(r.Run(ctx, append(args, "--", pathspec)...))
	if listing.Wait(); unlisted != nil || err != nil {
		return nil, cmp.Or(unlisted, err)
	}
	versions := Versions{}
	for _, path := range listed {
		if !strings.HasSuffix(path, "/") {
			versions[strings.TrimPrefix(path, prefix)] = nil
		}
	}
	var paths, blobs []string
	for _, c := range changes {
		switch path := strings.TrimPrefix(c.path, prefix); {
		case c.status == "U":
		case c.oldMode == missingMode:
			versions[path] = nil
		case blobOf(c.oldMode, c.oldBlob) == "":
		case isMedia(path):
			versions[path] = []byte{}
		default:
			paths, blobs = append(paths, path), append(blobs, c.oldBlob)
		}
	}
	return versions, r.eachBlob(ctx, blobs, func(i int, content []byte) { versions[paths[i]] = content })
}

// isMedia knows by its name a file that is never text and may be large, and so reads as empty.
func isMedia(path string) bool {
	const extensions = " .png .jpg .jpeg .gif .webp .avif .ico .pdf .ttf .otf .woff .woff2 .mp3 .mp4 .mov .webm .zip .gz .jar .wasm "
	return strings.Contains(extensions, " "+strings.ToLower(filepath.Ext(path))+" ")
}

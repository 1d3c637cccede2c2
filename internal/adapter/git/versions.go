package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"abumi/internal/base/fault"
)

// Versions is another state of a folder, given by how it differs: the content
// that each differing file has there, by path from the folder, and nil for one that is not there.
type Versions map[string][]byte

// maxBlob is the size past which a file's other version reads as empty.
const maxBlob = 32 << 20

// ForkPoint returns the commit that ref names, and the last one that HEAD shares with it.
func (r *Repo) ForkPoint(ctx context.Context, ref string) (tip, shared string, err error) {
	_, notShallow := os.Stat(filepath.Join(r.CommonDir, "shallow"))
	tip, err = r.Run(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", ref+"^{commit}")
	switch {
	case err != nil && !SaidNo(err):
		return "", "", err
	case err != nil && notShallow == nil:
		return "", "", fault.NotFound.Errorf("this shallow clone has no commit %q: %s", ref, deepen)
	case err != nil:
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

// SaidNo tells git's answer that there is no such thing from a failure to ask it.
func SaidNo(err error) bool {
	var exit interface{ ExitCode() int }
	return errors.As(err, &exit) && exit.ExitCode() == 1
}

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
	versions := Versions{}
	if untracked {
		listed, err := r.Run(ctx, "ls-files", "-z", "--others", "--exclude-standard", "--", pathspec)
		if err != nil {
			return nil, err
		}
		for path := range strings.SplitSeq(listed, "\x00") {
			if path != "" && !strings.HasSuffix(path, "/") {
				versions[strings.TrimPrefix(path, prefix)] = nil
			}
		}
	}
	args := append([]string{"diff", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff", "--ignore-submodules"}, sides...)
	raw, err := r.Run(ctx, append(args, "--", pathspec)...)
	if err != nil {
		return nil, err
	}
	var paths, blobs []string
	for fields := strings.Split(raw, "\x00"); len(fields) > 1; fields = fields[2:] {
		// ":OLDMODE NEWMODE OLDBLOB NEWBLOB STATUS"
		switch meta, path := strings.Fields(fields[0]), strings.TrimPrefix(fields[1], prefix); {
		case len(meta) != 5 || meta[4] == "U":
		case meta[0] == ":000000":
			versions[path] = nil
		case !strings.HasPrefix(meta[0], ":100"):
		case isMedia(path):
			versions[path] = []byte{}
		default:
			paths, blobs = append(paths, path), append(blobs, meta[2])
		}
	}
	return versions, r.eachBlob(ctx, blobs, func(i int, content []byte) { versions[paths[i]] = content })
}

// isMedia knows by its name a file that is never text and may be large, and so reads as empty.
func isMedia(path string) bool {
	const extensions = " .png .jpg .jpeg .gif .webp .avif .ico .pdf .ttf .otf .woff .woff2 .mp3 .mp4 .mov .webm .zip .gz .jar .wasm "
	return strings.Contains(extensions, " "+strings.ToLower(filepath.Ext(path))+" ")
}

// eachBlob reads all the blobs through one process.
func (r *Repo) eachBlob(ctx context.Context, blobs []string, take func(i int, content []byte)) error {
	if len(blobs) == 0 {
		return nil
	}
	cmd := r.Command(ctx, "cat-file", "--batch", "--buffer")
	cmd.Stdin = strings.NewReader(strings.Join(blobs, "\n") + "\n")
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return fault.Unavailable.Errorf("git cat-file: %w", err)
	}
	out := bufio.NewReader(pipe)
	for i := 0; i < len(blobs) && err == nil; i++ {
		var content []byte
		if content, err = readBlob(out); err == nil {
			take(i, content)
		}
	}
	pipe.Close()
	if err = errors.Join(err, cmd.Wait()); err != nil {
		return fault.Unavailable.Errorf("git cat-file: %w", err)
	}
	return nil
}

func readBlob(out *bufio.Reader) ([]byte, error) {
	header, err := out.ReadString('\n')
	if err != nil {
		return nil, err
	}
	var id string
	var size int
	if _, err := fmt.Sscanf(header, "%s blob %d", &id, &size); err != nil {
		return nil, fmt.Errorf("%q: this clone lacks a file of that commit, so fetch it in full", strings.TrimSpace(header))
	}
	content := []byte{}
	if size <= maxBlob {
		content = make([]byte, size)
	}
	if _, err := io.ReadFull(out, content); err != nil {
		return nil, err
	}
	_, err = out.Discard(size - len(content) + len("\n"))
	return content, err
}

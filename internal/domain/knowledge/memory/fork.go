package memory

import (
	"context"
	"strings"
	"sync"
	"time"

	"abumi/internal/adapter/git"
	"abumi/internal/base/diag"
	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// When a memory's subject differs from the reader's tree, either side may have
// changed it. It was the reader's if the subject has changed since the two forked.
// Where git cannot say, the difference counts, since a needless check costs least.

func (v *reader) past() git.Past { return git.Past{Repo: v.p.Git, Dir: v.p.Root} }

// fork returns the last commit that the reader shares with one that was the writer's at some time, or "".
func (v *reader) fork(ctx context.Context, commit string, at time.Time) string {
	return answer(ctx, v, func() (string, error) { return v.past().Shared(ctx, commit, at) }, "fork", commit, v.p.Git.Head(ctx).Commit)
}

func (v *reader) changedFile(ctx context.Context, a anchor, file string) bool {
	fork := v.fork(ctx, a.Commit, a.At)
	if fork == "" {
		return true
	}
	was := answer(ctx, v, func() (fileMark, error) {
		return fileMark{file, sketchOf(v.linesAt(ctx, fork)(file))}, nil
	}, "file", fork, file)
	if was.Text.Lines > 0 {
		return v.here().fileChange(was) != ""
	}
	return v.p.Tree.Type(file) != tree.Missing || v.touched(ctx, fork, file, "")
}

func (v *reader) changedElement(ctx context.Context, a anchor, id string) bool {
	fork := v.fork(ctx, a.Commit, a.At)
	if fork == "" {
		return true
	}
	type found struct {
		mark     elementMark
		modelled bool
	}
	was := answer(ctx, v, func() (found, error) {
		then, err := v.sceneAt(ctx, fork)
		if err != nil {
			return found{}, err
		}
		return found{then.markElement(id), then.model != nil}, nil
	}, "element", fork, id)
	if was.mark.ID != "" {
		return v.here().elementChange(was.mark) != ""
	}
	_, key := model.Split(id)
	return !was.modelled || !v.lacks(id) || v.touched(ctx, fork, record.Folder, key+":")
}

// touched finds what came and went again on the reader's side.
func (v *reader) touched(ctx context.Context, fork, path, word string) bool {
	return answer(ctx, v, func() (bool, error) { return v.past().Touched(ctx, fork, path, word) },
		"touched", fork, v.p.Git.Head(ctx).Commit, path, word)
}

func (v *reader) sceneAt(ctx context.Context, commit string) (*scene, error) {
	files, err := v.past().Files(ctx, commit)
	if err != nil {
		return nil, err
	}
	read := map[string][]byte{}
	t := tree.FromList(files, func(file string) (content []byte, err error) {
		if read[file] == nil {
			read[file], err = v.past().Read(ctx, commit, file)
		}
		return read[file], err
	})
	c := &scene{tree: t, scanner: graph.NewScanner(t, ""), cache: keptLines(v.p)}
	if record.Exists(t) {
		c.model = model.Load(t, new(diag.List))
	}
	return c, nil
}

// answers holds what git said about commits, which stays true.
type answers struct {
	mu    sync.Mutex
	known map[string]any
}

// answer returns what ask gives, and asks only once a process. On an error it gives the zero value.
func answer[T any](ctx context.Context, v *reader, ask func() (T, error), question ...string) T {
	const most = 10_000
	type key struct{}
	a := project.KeepFor(v.p, key{}, func() *answers { return &answers{known: map[string]any{}} })
	asked := strings.Join(question, "\x00")
	a.mu.Lock()
	value, known := a.known[asked].(T)
	a.mu.Unlock()
	if known {
		return value
	}
	found, err := ask()
	if err != nil || ctx.Err() != nil {
		return value
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.known) >= most {
		clear(a.known)
	}
	a.known[asked] = found
	return found
}

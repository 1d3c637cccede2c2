package hook

import (
	"context"
	"fmt"
	"os"

	"abumi/bench/agent"
	"abumi/bench/corpus"
	"abumi/bench/seed"
	"abumi/internal/base/diag"
	"abumi/internal/core/model"
	"abumi/internal/core/tree"
)

// subject is a corpus, and two imports to add to one of its files.
type subject struct {
	name      string
	source    corpus.Package
	folder    string // where the source goes in the project
	file      string // within folder
	good, bad string
	peers     []string
}

// banned is the rule that the bad import breaks. It joins those that init writes.
const banned = "  banned:\n    forbid: {from: 'path:**', to: 'package:banned'}\n"

func subjects() []subject {
	const python, script = "import banned", `import "banned"`
	snakes, scripts := []string{"grimp"}, []string{"fallow", "dependency-cruiser"}
	return []subject{
		{"django", corpus.Django().In("django"), "django", "template/backends/django.py", "from django.template import smartif", python, snakes},
		{"effect", corpus.Effect(), "src", "internal/cache.ts", `import * as Chunk from "../Chunk.js"`, script, scripts},
		{"sympy", corpus.Sympy().In("sympy"), "sympy", "ntheory/modular.py", "from sympy.core import Add", python, snakes},
		{"monaco", corpus.Monaco(), "esm", "vs/editor/common/core/range.js", `import "../../../base/common/arrays.js"`, script, scripts},
	}
}

// build makes the agent's project a repository with so many copies of the corpus and the record that init writes for them.
func (s subject) build(ctx context.Context, store *corpus.Store, a agent.Agent, copies int) error {
	source, err := store.Path(ctx, s.source)
	if err != nil {
		return err
	}
	for n := range copies {
		folder := s.folder
		if n > 0 {
			folder += fmt.Sprint(n)
		}
		if err := seed.Copy(os.DirFS(source), s.folder, a.Root, folder, seed.IsSource); err != nil {
			return err
		}
	}
	if _, err := a.Git(ctx, "init", "--quiet"); err != nil {
		return err
	}
	if err := a.Init(ctx, banned); err != nil {
		return err
	}
	if _, err := a.Git(ctx, "-c", "core.compression=0", "add", "--all"); err != nil {
		return err
	}
	_, err = a.Git(ctx, "commit", "--quiet", "--message", "Start")
	return err
}

// size says how large a project and its model are.
func size(root string) (string, error) {
	t := tree.Disk(root)
	files, err := t.Files()
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%d files, %d elements", len(files), len(model.Load(t, new(diag.List)).Elements())), nil
}

package hook

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"abumi/bench/agent"
	"abumi/bench/corpus"
	"abumi/internal/base/diag"
	"abumi/internal/core/graph"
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
		if err := s.copy(os.DirFS(source), a.Root, folder); err != nil {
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

// copy writes the source files to a folder, and makes their imports of Python packages follow.
func (s subject) copy(source fs.FS, root, folder string) error {
	return fs.WalkDir(source, ".", func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || graph.LanguageOf(path) == nil {
			return err
		}
		data, err := fs.ReadFile(source, path)
		if err != nil {
			return err
		}
		for _, keyword := range []string{"from ", "import "} {
			data = bytes.ReplaceAll(data, []byte(keyword+s.folder), []byte(keyword+folder))
		}
		file := filepath.Join(root, folder, path)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		return os.WriteFile(file, data, 0o644)
	})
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

package speed

import (
	"context"
	"os"
	"path/filepath"

	"abumi/bench/corpus"
)

// subject is a corpus, and the peers that read its language.
type subject struct {
	name   string
	source corpus.Package
	folder string // where the source goes in the project, if not at its root
	peers  []peer
}

func subjects() []subject {
	python := []peer{ruff(), grimp(), importLinter(), tach()}
	typescript := []peer{revDep(), fallow(), dependencyCruiser()}
	return []subject{
		{name: "cmd", source: corpus.GoCommands(), peers: []peer{goList(), goArchLint()}},
		{name: "django", source: corpus.Django().In("django"), folder: "django", peers: python},
		{name: "sympy", source: corpus.Sympy().In("sympy"), folder: "sympy", peers: python},
		{name: "effect", source: corpus.Effect(), folder: "src", peers: typescript},
		{name: "monaco", source: corpus.Monaco(), folder: "esm", peers: typescript},
		largest(),
	}
}

func largest() subject {
	return subject{name: "java.base", source: corpus.JavaBase(), peers: []peer{jdeps()}}
}

// copyTo makes root a project that holds the corpus, since the store's copy must stay as it is.
func (s subject) copyTo(ctx context.Context, store *corpus.Store, root string) error {
	source, err := store.Path(ctx, s.source)
	if err != nil {
		return err
	}
	return os.CopyFS(filepath.Join(root, s.folder), os.DirFS(source))
}

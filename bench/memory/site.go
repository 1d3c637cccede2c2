package memory

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"abumi/bench/corpus"
	"abumi/bench/seed"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/project"
)

// site is a real project, whose comments are its memories.
type site struct {
	seed.Site
	notes  []seed.Note
	unseen []seed.Note // never seeded: for queries and writes
}

func (s suite) newSite(ctx context.Context) (*site, error) {
	models, err := seed.UsersModels()
	if err != nil {
		return nil, err
	}
	at := &site{Site: seed.Site{Root: filepath.Join(s.work, "project"), Home: filepath.Join(s.work, "home"), Models: models}}
	if _, err := os.Stat(at.Root); err != nil {
		if err := s.makeProject(ctx, at.Root); err != nil {
			return nil, err
		}
	}
	return at, at.With(at.readNotes)
}

func (s suite) makeProject(ctx context.Context, root string) error {
	source, err := s.packages.Path(ctx, corpus.GoCommands())
	if err != nil {
		return err
	}
	if err := os.CopyFS(root, os.DirFS(source)); err != nil {
		return err
	}
	return errors.Join(writeRecord(root), seed.Repository(ctx, root))
}

// writeRecord makes each command a container, and each of its inner packages a component.
func writeRecord(root string) error {
	model := []byte("elements:\n  cmd:\n    elements:\n")
	commands, err := os.ReadDir(root)
	for _, command := range commands {
		name := command.Name()
		if !command.IsDir() || name == "vendor" {
			continue
		}
		model = fmt.Appendf(model, "      %s:\n        code: [%[1]s/**]\n        elements:\n", name)
		parts, _ := os.ReadDir(filepath.Join(root, name, "internal")) // most have none
		for _, part := range parts {
			if part.IsDir() {
				model = fmt.Appendf(model, "          %s: {code: [%s/**]}\n", part.Name(), path.Join(name, "internal", part.Name()))
			}
		}
	}
	return errors.Join(err, seed.Write(root, map[string]string{".abumi/model.yaml": string(model), ".abumi/config.yaml": "project: bench\n"}))
}

func (at *site) readNotes(p *project.Project) error {
	const unseen = 1000
	notes, err := seed.Notes(p)
	if err != nil || len(notes) < 2*unseen {
		return errors.Join(err, fmt.Errorf("%s has only %d comments", at.Root, len(notes)))
	}
	at.unseen, at.notes = notes[:unseen], notes[unseen:]
	return nil
}

// nth returns the note of the i-th memory. When the comments run out they are used again, with a number.
func (at *site) nth(i int) seed.Note {
	n := at.notes[i%len(at.notes)]
	if round := i / len(at.notes); round > 0 {
		n.Text += fmt.Sprintf(" (case %d)", round)
	}
	return n
}

// seed fills the store up to size.
func (at *site) seed(ctx context.Context, size int) error {
	return at.With(func(p *project.Project) error {
		if _, err := p.Embedder(); err != nil {
			return err
		}
		return seed.Memories(ctx, p, size, func(i int) memory.Draft {
			return memory.Draft{Elements: []string{at.nth(i).Element}, Content: at.nth(i).Text}
		})
	})
}

package memory

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"abumi/bench/corpus"
	"abumi/internal/adapter/store"
	"abumi/internal/base/vector"
	"abumi/internal/domain/memory"
	"abumi/internal/domain/project"
)

// note is a comment of the project, on the element that holds it.
type note struct {
	element, text string
}

// query returns the note's opening words.
func (n note) query() string { return strings.Join(strings.Fields(n.text)[:8], " ") }

// site is a real project with its own store.
type site struct {
	root, home, models string
	notes              []note
	unseen             []note // never seeded: for queries and writes
}

func (s suite) newSite(ctx context.Context) (*site, error) {
	users, err := (&project.Host{Getenv: os.Getenv}).Home()
	if err != nil {
		return nil, err
	}
	at := &site{root: filepath.Join(s.work, "project"), home: filepath.Join(s.work, "home"), models: os.Getenv("ABUMI_MODEL_DIR")}
	if at.models == "" {
		at.models = filepath.Join(users, "models")
	}
	if _, err := os.Stat(at.root); err != nil {
		if err := s.makeProject(ctx, at.root); err != nil {
			return nil, err
		}
	}
	return at, at.with(at.readNotes)
}

func (s suite) makeProject(ctx context.Context, root string) error {
	source, err := s.packages.Path(ctx, corpus.GoCommands())
	if err != nil {
		return err
	}
	if err := os.CopyFS(root, os.DirFS(source)); err != nil {
		return err
	}
	git := func(args ...string) error {
		_, err := corpus.Run(ctx, root, nil, append([]string{"git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "maintenance.auto=false"}, args...)...)
		return err
	}
	return errors.Join(writeRecord(root), git("init", "--quiet"), git("add", "--all"), git("commit", "--quiet", "--no-gpg-sign", "--message", "Start"))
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
	return errors.Join(err, os.Mkdir(filepath.Join(root, ".abumi"), 0o755),
		os.WriteFile(filepath.Join(root, ".abumi", "model.yaml"), model, 0o644),
		os.WriteFile(filepath.Join(root, ".abumi", "config.yaml"), []byte("project: bench\n"), 0o644))
}

func (at *site) env() map[string]string {
	return map[string]string{"ABUMI_HOME": at.home, "ABUMI_MODEL_DIR": at.models}
}

func (at *site) with(do func(*project.Project) error) error {
	host := &project.Host{Getenv: func(name string) string { return at.env()[name] }, Now: time.Now}
	p, err := host.Open(at.root)
	if err == nil {
		err = do(p)
	}
	return errors.Join(err, host.Close())
}

// readNotes takes the distinct paragraphs of comment that have the length of a memory.
func (at *site) readNotes(p *project.Project) error {
	const fewestWords, mostWords, unseen = 15, 80, 1000
	record, err := p.Record()
	if err != nil {
		return err
	}
	files, err := p.Tree.Files()
	seen := map[string]bool{}
	for _, file := range files {
		owner := record.Model.OwnerOf(file)
		if owner == nil || path.Ext(file) != ".go" {
			continue
		}
		content, err := p.Tree.Read(file)
		if err != nil {
			return err
		}
		var words []string
		for line := range strings.Lines(string(content)) {
			if comment, ok := strings.CutPrefix(strings.TrimSpace(line), "// "); ok {
				words = append(words, strings.Fields(comment)...)
				continue
			}
			if text := strings.Join(words, " "); len(words) >= fewestWords && len(words) <= mostWords && !seen[text] {
				seen[text], at.notes = true, append(at.notes, note{owner.ID, text})
			}
			words = words[:0]
		}
	}
	if err != nil || len(at.notes) < 2*unseen {
		return errors.Join(err, fmt.Errorf("%s has only %d comments", at.root, len(at.notes)))
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(at.notes), func(i, j int) { at.notes[i], at.notes[j] = at.notes[j], at.notes[i] })
	at.unseen, at.notes = at.notes[:unseen], at.notes[unseen:]
	return nil
}

// nth returns the note of the i-th memory. When the comments run out they are used again, with a number.
func (at *site) nth(i int) note {
	n := at.notes[i%len(at.notes)]
	if round := i / len(at.notes); round > 0 {
		n.text += fmt.Sprintf(" (case %d)", round)
	}
	return n
}

// seed fills the store up to size, as a session's finish does.
func (at *site) seed(ctx context.Context, size int) error {
	return at.with(func(p *project.Project) error {
		db, err := p.Store(ctx)
		if err != nil {
			return err
		}
		count, err := store.Collect(ctx, db.Store, store.Column[int], `SELECT COUNT(*) FROM memories`)
		if err != nil || count[0] >= size {
			return err
		}
		embedder, vectors, err := at.someVectors(ctx, p)
		if err != nil {
			return err
		}
		surveyed := map[string]memory.Draft{}
		kinds := []memory.Kind{memory.Note, memory.Note, memory.Convention, memory.Pitfall, memory.Decision}
		return db.Write(ctx, func(ctx context.Context) error {
			for i := count[0]; i < size; i++ {
				n := at.nth(i)
				d := surveyed[n.element]
				d.Elements = []string{n.element}
				d = d.Survey(ctx, p)
				surveyed[n.element] = d
				d.Kind, d.Content, d.Author = kinds[i%len(kinds)], n.text, "bench"
				stored, err := memory.Remember(ctx, p, d)
				if err != nil {
					return err
				}
				_, err = db.Exec(ctx, `UPDATE memory_cards SET embedder = $2, meaning = $3 WHERE memory = $1`,
					stored.Memory.ID, embedder, db.SealBytes(vectors[i%len(vectors)]))
				if err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// someVectors embeds a few notes for all to share: a search costs the same whatever the vectors say.
func (at *site) someVectors(ctx context.Context, p *project.Project) (string, []vector.Vector, error) {
	embedder, err := p.Embedder()
	if err != nil {
		return "", nil, err
	}
	var texts []string
	for _, n := range at.notes[:200] {
		texts = append(texts, n.text)
	}
	vectors, err := embedder.Embed(ctx, texts)
	return embedder.ID(), vectors, err
}

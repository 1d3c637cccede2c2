package seed

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/vector"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/loop/work"
	"abumi/internal/domain/project"
	"abumi/internal/op"
)

// Site is a project with a store of its own.
type Site struct {
	Root, Home string
	Models     string // the folder of embedding models, or "" to search by words alone
	LLM        string // the base address of a language model, or ""
}

// UsersModels returns the folder in which the user keeps embedding models.
func UsersModels() (string, error) {
	if dir := os.Getenv("ABUMI_MODEL_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	home, err := (&project.Host{Getenv: os.Getenv}).Home()
	return filepath.Join(home, "models"), err
}

func (s Site) variables() map[string]string {
	all := map[string]string{"PATH": os.Getenv("PATH"), "HOME": filepath.Dir(s.Home), "ABUMI_HOME": s.Home, "ABUMI_MODEL_DIR": s.Models}
	if s.LLM != "" {
		all["ABUMI_LLM_URL"], all["ABUMI_LLM_MODEL"] = s.LLM, "scripted"
	}
	return all
}

// Env returns the whole environment of an abumi that works on the site.
func (s Site) Env() (env []string) {
	for name, value := range s.variables() {
		env = append(env, name+"="+value)
	}
	return env
}

// With opens the site in this process, for as long as do runs.
func (s Site) With(do func(*project.Project) error) error {
	env := s.variables()
	host := &project.Host{Getenv: func(name string) string { return env[name] }, Now: time.Now}
	p, err := host.Open(s.Root)
	if err == nil {
		err = do(p)
	}
	return errors.Join(err, host.Close())
}

// Memories fills the store up to size, as sessions' finishes do. nth gives each one's element and text.
// If there is a model they share a few vectors, since a search costs the same whatever the vectors say.
func Memories(ctx context.Context, p *project.Project, size int, nth func(int) memory.Draft) error {
	db, err := p.Store(ctx)
	if err != nil {
		return err
	}
	count, err := store.Collect(ctx, db.Store, store.Column[int], `SELECT COUNT(*) FROM memories`)
	if err != nil || count[0] >= size {
		return err
	}
	embedder, vectors, err := someVectors(ctx, p, nth)
	if err != nil {
		return err
	}
	surveyed := map[string]memory.Draft{}
	kinds := []memory.Kind{memory.Note, memory.Note, memory.Convention, memory.Pitfall, memory.Decision}
	return db.Write(ctx, func(ctx context.Context) error {
		for i := count[0]; i < size; i++ {
			worded := nth(i)
			d := surveyed[worded.Elements[0]]
			d.Elements = worded.Elements
			d = d.Survey(ctx, p)
			surveyed[d.Elements[0]] = d
			d.Kind, d.Title, d.Content, d.Grounds, d.Author = kinds[i%len(kinds)], worded.Title, worded.Content, worded.Grounds, "bench"
			stored, err := memory.Remember(ctx, p, d)
			if err == nil && vectors != nil {
				_, err = db.Exec(ctx, `UPDATE memory_cards SET embedder = $2, meaning = $3 WHERE memory = $1`,
					stored.Memory.ID, embedder, db.SealBytes(vectors[i%len(vectors)]))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func someVectors(ctx context.Context, p *project.Project, nth func(int) memory.Draft) (string, []vector.Vector, error) {
	embedder, err := p.Embedder()
	if fault.KindOf(err) == fault.NotFound {
		return "", nil, nil
	} else if err != nil {
		return "", nil, err
	}
	texts := make([]string, 200)
	for i := range texts {
		texts[i] = nth(i).Content
	}
	vectors, err := embedder.Embed(ctx, texts)
	return embedder.ID(), vectors, err
}

// Fact is the i-th of some memories that have titles. Every tenth has links, and every hundredth a doubt.
func Fact(i int, element, content string) memory.Draft {
	d := memory.Draft{Elements: []string{element}, Title: fmt.Sprintf("Fact %d", i), Content: content}
	if i%10 == 0 {
		d.Content += fmt.Sprintf(" See [[Fact %d]] and [[Fact %d]].", i/50*50+1, i/2)
	}
	if i%100 == 0 {
		d.Grounds.Objections = []memory.Point{{Text: "It may have changed since."}}
	}
	return d
}

// Sessions starts sessions until so many are live.
func Sessions(ctx context.Context, p *project.Project, size int, nth func(int) work.Intent) error {
	live, err := session.Live(ctx, p)
	for i := len(live); i < size && err == nil; i++ {
		_, err = op.StartWorkSession.Run(ctx, &op.Call{Project: p, Caller: op.Caller{Name: fmt.Sprint("agent-", i)}}, nth(i))
	}
	return err
}

// Decision returns the path and the text of an accepted ADR.
func Decision(number int, title, body string) (path, text string) {
	return fmt.Sprintf("docs/adr/%04d-decision.md", number), fmt.Sprintf("# %d. %s\n\n## Status\n\nAccepted\n\n## Decision\n\n%s\n", number, title, body)
}

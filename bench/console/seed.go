package console

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"abumi/bench/corpus"
	"abumi/internal/adapter/store"
	"abumi/internal/domain/memory"
	"abumi/internal/domain/project"
	"abumi/internal/domain/session"
	"abumi/internal/domain/work"
	"abumi/internal/op"
)

const (
	perContainer = 50
	decisions    = 200
	batch        = 1000 // memories in one transaction
)

func folder(i int) string  { return fmt.Sprintf("service%02d/part%02d", i/perContainer, i%perContainer) }
func element(i int) string { return "large." + strings.ReplaceAll(folder(i), "/", ".") }

// sentence returns words that depend on the number alone.
func sentence(number, length int) string {
	words := strings.Fields(`cache retry order invoice token queue index lock schema header timeout batch cursor shard replica worker
		rounds drops keeps reads writes skips holds limits before after during unless every stale empty nightly slow large signed 請求 在庫 注文`)
	random, chosen := rand.New(rand.NewPCG(uint64(number), 1)), make([]string, length)
	for i := range chosen {
		chosen[i] = words[random.IntN(len(words))]
	}
	return strings.Join(chosen, " ")
}

// seed adds what a kept folder lacks.
func (s suite) seed(ctx context.Context) error {
	if _, err := os.Stat(s.root()); err != nil {
		if err := s.writeProject(ctx); err != nil {
			return err
		}
	}
	host := &project.Host{Getenv: func(name string) string { return map[string]string{"ABUMI_HOME": s.home()}[name] }, Now: time.Now}
	p, err := host.Open(s.root())
	if err == nil {
		err = s.remember(ctx, p)
	}
	if err == nil {
		err = s.startSessions(ctx, p)
	}
	return errors.Join(err, host.Close())
}

func (s suite) writeProject(ctx context.Context) error {
	files := map[string]string{"go.mod": "module example.com/large\n", ".abumi/config.yaml": "project: large\n"}
	model, rules := []byte("elements:\n  large:\n    elements:\n"), []byte("rules:\n")
	for i := range s.elements {
		container, part, _ := strings.Cut(folder(i), "/")
		if i%perContainer == 0 {
			model = fmt.Appendf(model, "      %s:\n        code: [%[1]s/**]\n        elements:\n", container)
			rules = fmt.Appendf(rules, "  %s-is-closed:\n    forbid: {from: %s, to: large.%[1]s}\n", container, element((i*2+perContainer)%s.elements))
		}
		model = fmt.Appendf(model, "          %s: {code: [%s/**]}\n", part, folder(i))
		files[folder(i)+"/part.go"] = "package " + part + "\n"
		if i > 0 {
			files[folder(i)+"/part.go"] += fmt.Sprintf("\nimport _ \"example.com/large/%s\"\nimport _ \"example.com/large/%s\"\n", folder(i-1), folder(i/2))
		}
	}
	for i := 1; i <= decisions; i++ {
		files[fmt.Sprintf("docs/adr/%04d-decision.md", i)] = fmt.Sprintf("# %d. %s\n\n## Status\n\nAccepted\n\n## Decision\n\n%s\n", i, sentence(i, 5), sentence(-i, 200))
	}
	files[".abumi/model.yaml"], files[".abumi/rules.yaml"] = string(model), string(rules)
	for name, content := range files {
		name = filepath.Join(s.root(), name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
			return err
		}
	}
	git := func(args ...string) error {
		_, err := corpus.Run(ctx, s.root(), nil, append([]string{"git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "maintenance.auto=false"}, args...)...)
		return err
	}
	return errors.Join(git("init", "--quiet"), git("add", "--all"), git("commit", "--quiet", "--no-gpg-sign", "--message", "Start"))
}

func (s suite) remember(ctx context.Context, p *project.Project) error {
	db, err := p.Store(ctx)
	if err != nil {
		return err
	}
	count, err := store.Collect(ctx, db.Store, store.Column[int], `SELECT COUNT(*) FROM memories`)
	if err != nil {
		return err
	}
	surveyed := make([]memory.Draft, s.elements)
	for from := count[0]; from < s.memories && err == nil; from += batch {
		err = db.Write(ctx, func(ctx context.Context) error {
			for i := from; i < min(from+batch, s.memories); i++ {
				d := &surveyed[i%s.elements]
				d.Elements = []string{element(i % s.elements)}
				*d = d.Survey(ctx, p)
				if _, err := memory.Remember(ctx, p, worded(*d, i)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return err
}

// worded gives the i-th memory its text. Every tenth has links, and every hundredth a doubt.
func worded(d memory.Draft, i int) memory.Draft {
	kinds := []memory.Kind{memory.Note, memory.Convention, memory.Pitfall, memory.Decision}
	d.Kind, d.Title, d.Content, d.Author = kinds[i%len(kinds)], fmt.Sprintf("Fact %d", i), sentence(i, 30), "bench"
	if i%10 == 0 {
		d.Content += fmt.Sprintf(". See [[Fact %d]] and [[Fact %d]].", i/50*50+1, i/2)
	}
	if i%100 == 0 {
		d.Grounds.Objections = []memory.Point{{Text: sentence(-i, 8)}}
	}
	return d
}

func (s suite) startSessions(ctx context.Context, p *project.Project) error {
	live, err := session.Live(ctx, p)
	for i := len(live); i < s.sessions && err == nil; i++ {
		intent := work.Intent{Task: sentence(i, 10), AgentName: fmt.Sprintf("agent-%d", i), Elements: []string{element(i * 3 % s.elements), element(i * 7 % s.elements)}}
		_, err = op.StartWorkSession.Run(ctx, &op.Call{Project: p, Caller: op.Caller{Name: intent.AgentName}}, intent)
	}
	return err
}

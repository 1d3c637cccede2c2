package operations

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"abumi/bench/corpus"
	"abumi/bench/measure"
	"abumi/bench/seed"
	"abumi/internal/adapter/llm/llmtest"
	teamfile "abumi/internal/core/team"
	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/work"
	"abumi/internal/domain/project"
)

// site is the project of one size. Its store is seeded once, and each run starts from a copy.
type site struct {
	size
	seed.Site
	abumi string
	notes []seed.Note
}

func (at *site) beside(name string) string { return filepath.Join(filepath.Dir(at.Home), name) }

// prepare builds and seeds the site unless it has been kept, and takes out what an earlier run left.
func (at *site) prepare(ctx context.Context, packages *corpus.Store) error {
	seeded := at.beside("seeded")
	if _, err := os.Stat(seeded); err != nil {
		if err := errors.Join(os.RemoveAll(at.Root), os.RemoveAll(at.Home)); err != nil {
			return err
		}
		if err := at.build(ctx, packages); err != nil {
			return err
		}
		if err := at.With(func(p *project.Project) error { return at.fill(ctx, p) }); err != nil {
			return err
		}
		if err := os.Rename(at.Home, seeded); err != nil {
			return err
		}
	}
	return errors.Join(
		os.RemoveAll(at.Home), os.RemoveAll(at.beside("scratch")), os.Mkdir(at.beside("scratch"), 0o700),
		os.CopyFS(at.Home, os.DirFS(seeded)), os.Chmod(at.Home, 0o700),
		at.command(ctx, "git", "reset", "--quiet", "--hard"), at.command(ctx, "git", "clean", "--quiet", "--force"), at.command(ctx, "git", "worktree", "prune"),
	)
}

// fill gives the store its past. Each session and run leaves a trace.
func (at *site) fill(ctx context.Context, p *project.Project) error {
	err := seed.Memories(ctx, p, at.count(memories), func(i int) memory.Draft { return seed.Fact(i, at.note(i).Element, at.text(i)) })
	if err != nil {
		return err
	}
	raised := make([]alert.Alert, at.count(alerts))
	for i := range raised {
		raised[i] = alert.Alert{
			ID: alert.NewID(), At: alert.MonthStart(p.Now()).AddDate(0, -(i % 12), 0), Rule: fmt.Sprint("rule-", i%at.count(rules)),
			Action: alert.Warned, Element: at.note(i).Element, File: at.note(i).File, Resolved: i%5 > 0,
		}
	}
	if err := alert.Save(ctx, p, raised); err != nil {
		return err
	}
	w := &workshop{site: at, project: p}
	for _, past := range []struct {
		times int
		step  step
	}{
		{at.count(pastOnes), step{Op: "finish_work_session", In: object{"sessionId": "$newSession", "summary": "$text"}}},
		{at.count(changeRequests), step{Op: "get_change_request", In: object{"id": "$newChange"}}},
		{at.count(runs), step{Op: "cancel_run", In: object{"id": "$newRun"}}},
		{1, step{Run: []string{"abumi", "run", "feature", "$task"}}},
		{1, step{Op: "cancel_run", In: object{"id": "$lastRun"}}},
		{1, step{Op: "clean_runs"}},
	} {
		for range past.times {
			if err := w.newCall().do(ctx, past.step); err != nil {
				return err
			}
		}
	}
	return nil
}

// text returns the ith of many texts that differ, each made of two notes.
func (at *site) text(i int) string {
	return fmt.Sprintf("%s %s (case %d)", at.note(i).Text, at.notes[(i*7+i/len(at.notes)+1)%len(at.notes)].Opening(), i)
}

func (at *site) intent(i int) work.Intent {
	return work.Intent{Task: at.note(i).Opening(), Elements: []string{at.note(i).Element}}
}

// process returns a command in the project, for a person who has no settings.
func (at *site) process(argv ...string) measure.Case {
	if argv[0] == "abumi" {
		argv = append([]string{at.abumi}, argv[1:]...)
	}
	return measure.Case{Argv: argv, Dir: at.Root, Env: at.Env(), Bare: true}
}

func (at *site) command(ctx context.Context, argv ...string) error {
	_, err := at.process(argv...).Once(ctx)
	return err
}

// newModel serves a language model that has a question for a person at once.
func newModel() *httptest.Server {
	escalate := llmtest.Call(teamfile.AskPerson, map[string]string{"condition": "design", "question": "May the store change?"})
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { escalate(w, llmtest.Request{}) }))
}

package local

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"abumi/bench/corpus"
	"abumi/bench/seed"
	"abumi/internal/base/text"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/project/projecttest"
)

// user is a person at the command line, who agrees to whatever lets a run go on.
type user struct {
	abumi, dir string
	env        []string
}

func (u user) start(ctx context.Context) error {
	if err := errors.Join(os.MkdirAll(filepath.Dir(u.dir), 0o755), os.Mkdir(u.dir, 0o755)); err != nil {
		return err
	}
	if err := txtar.Write(txtar.Parse([]byte(projecttest.Shop)), u.dir); err != nil {
		return err
	}
	return seed.Repository(ctx, u.dir)
}

func taskFor(team string) string {
	if team == "debate" {
		return "Should the service cache users in memory?"
	}
	return "Add a file service/orders.go with a function that counts orders."
}

// state is what the suite reads of a run.
type state struct {
	ID, Status, Reason   string
	StepsDone, StepCount int
	Questions            []question.Question
	Diff                 struct{ Files []any }
	Cost                 struct {
		InputTokens, OutputTokens, ToolCalls int
		Seconds                              float64
	}
}

func (u user) read(ctx context.Context, into any, args ...string) error {
	out, err := corpus.Run(ctx, u.dir, u.env, append([]string{u.abumi}, args...)...)
	if err != nil {
		return err
	}
	return json.Unmarshal(out, into)
}

func (u user) run(ctx context.Context, team string, out io.Writer) error {
	const mostQuestions = 20
	var asked []string
	var now state
	for args := []string{"run", team, taskFor(team)}; len(asked) < mostQuestions; {
		_, failure := corpus.Run(ctx, u.dir, u.env, append([]string{u.abumi}, args...)...) // the run's status says more than the exit code
		var list struct{ Runs []state }
		if err := u.read(ctx, &list, "runs", "list", "--json"); err != nil || len(list.Runs) == 0 {
			return errors.Join(err, failure)
		}
		if err := u.read(ctx, &now, "call", "get_run", fmt.Sprintf(`{"id":%q,"diff":true}`, list.Runs[0].ID)); err != nil {
			return err
		}
		i := slices.IndexFunc(now.Questions, func(q question.Question) bool { return q.Status == question.Open })
		if i < 0 {
			break
		}
		args = []string{"runs", "answer", now.Questions[i].ID, onward(now.Questions[i])}
		asked = append(asked, fmt.Sprintf("%s (%s)", text.Clip(now.Questions[i].Title, 90), args[3]))
	}
	c := now.Cost
	fmt.Fprintf(out, "| %s | %s | %d of %d | %d | %d | %d | %d | %.0f | %s |\n", team, now.Status, now.StepsDone, now.StepCount,
		c.InputTokens, c.OutputTokens, c.ToolCalls, len(now.Diff.Files), c.Seconds, strings.Join(asked, "; "))
	if now.Status != "done" {
		return fmt.Errorf("the run of %s is %s: %s", team, now.Status, now.Reason)
	}
	return nil
}

func onward(q question.Question) string {
	i := slices.IndexFunc(q.Options, func(o question.Option) bool { return o.Name == "accept" || o.Name == "approve" })
	return q.Options[max(i, 0)].Name
}

package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"abumi/internal/base/fault"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/team"
	"abumi/internal/domain/loop/locate"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/project"
)

// sitting is one turn in progress.
type sitting struct {
	Turn
	form *form // nil unless the turn ends in an answer

	// These follow from the journal alone, so a replay arrives at the same.
	out     Outcome
	told    told
	sources []string // the files that the agent has been shown
	entries int

	// The rest is there only once an entry really runs.
	awake   bool
	post    *checkpoint.Post
	bench   *workbench
	veil    veil
	blind   []string // the variables that keep git from showing what the veil covers
	places  *locate.Places
	noted   []string // the agent's own notes, which are no news to it
	tools   []tool
	closers []func()
}

// errStopped ends a turn for a reason that its outcome gives.
var errStopped = errors.New("the turn was stopped")

func take(ctx context.Context, turn Turn, f *form) (Outcome, error) {
	s := &sitting{Turn: turn, form: f, veil: veil{folded: map[string]bool{}, texts: map[string][]string{}}}
	defer func() {
		for _, closer := range slices.Backward(s.closers) {
			closer()
		}
	}()
	run := s.driveCodingAgent
	if turn.Agent.Runner == team.Model {
		run = s.driveModel
	}
	if err := run(ctx); err != nil && !errors.Is(err, errStopped) {
		if s.bench != nil { // what was accepted in an entry that failed is work too
			patch, lost := s.bench.patch(context.WithoutCancel(ctx))
			s.out.Files.add("", patch)
			err = errors.Join(err, lost)
		}
		return s.out, fmt.Errorf("%s: %w", turn.Agent.Name, err)
	}
	return s.out, nil
}

// entry is one record of the journal.
type entry[T any] struct {
	Value   T      `json:"value"`
	Base    string `json:"base,omitempty"`
	Patch   []byte `json:"patch,omitempty"`
	Waiting string `json:"waiting,omitempty"`
}

// keep runs do unless the journal has its result. It also keeps what do wrote, and a question that stopped it.
func keep[T any](ctx context.Context, s *sitting, name string, do func(context.Context) (T, error)) (T, error) {
	var e entry[T]
	s.entries++
	data, err := s.Journal(ctx, name, func(ctx context.Context) ([]byte, error) {
		var e entry[T]
		err := s.wake(ctx)
		if err == nil {
			e.Value, err = do(ctx)
		}
		if waiting, ok := errors.AsType[*question.Waiting](err); ok {
			e.Waiting, err = waiting.Question.ID, nil
		}
		if err == nil && s.bench != nil {
			e.Base = s.bench.base
			e.Patch, err = s.bench.patch(context.WithoutCancel(ctx))
		}
		if err != nil {
			return nil, err
		}
		return json.Marshal(e)
	})
	if err != nil {
		return e.Value, err
	}
	if err := json.Unmarshal(data, &e); err != nil {
		return e.Value, fmt.Errorf("read the journal's entry %q: %w", name, err)
	}
	s.out.Files.add(e.Base, e.Patch)
	if s.out.Waiting = e.Waiting; e.Waiting != "" {
		return e.Value, errStopped
	}
	return e.Value, nil
}

// wake readies the first entry that really runs. After a replay, that means the files too.
func (s *sitting) wake(ctx context.Context) error {
	if s.awake {
		return nil
	}
	s.post = checkpoint.ForMember(s.project(), s.Agent)
	s.post.Run = s.Run
	if s.out.Files.Base != "" {
		if err := s.openBench(ctx); err != nil {
			return err
		}
	}
	s.awake = true
	return nil
}

// picture must come before anything writes, so that a replay can take back a write that was interrupted.
func (s *sitting) picture(ctx context.Context) error {
	if s.out.Files.Base != "" {
		return nil
	}
	_, err := keep(ctx, s, "picture", func(ctx context.Context) (struct{}, error) { return struct{}{}, s.openBench(ctx) })
	return err
}

func (s *sitting) openBench(ctx context.Context) (err error) {
	if s.bench, err = openWorkbench(ctx, s.project(), s.out.Files); err == nil {
		s.closers = append(s.closers, s.bench.camera.Close)
	}
	return err
}

// project returns the worktree as it is now.
func (s *sitting) project() *project.Project { return s.Project.Reopen() }

// has reports whether the agent lists any of the tools.
func (s *sitting) has(tools ...string) bool {
	return slices.ContainsFunc(s.Agent.Tools, func(w yamlfile.Word) bool { return slices.Contains(tools, w.Text) })
}

func (s *sitting) noteSources(files []string) {
	for _, file := range files {
		if !slices.Contains(s.sources, file) {
			s.sources = append(s.sources, file)
		}
	}
}

// key names something that happens in the present entry.
func (s *sitting) key(what any) string { return fmt.Sprintf("%s/%d/%v", s.Key, s.entries, what) }

func (s *sitting) tokensLeft() int {
	return s.Budget.Tokens - s.out.Spent.InputTokens - s.out.Spent.OutputTokens
}

func (s *sitting) exhausted() error {
	s.out.Exhausted = true
	return errStopped
}

// isRefusal reports whether policy has said no, or not yet.
func isRefusal(err error) bool {
	return isWaiting(err) || err != nil && fault.KindOf(err) == fault.Denied
}

func isWaiting(err error) bool {
	_, waiting := errors.AsType[*question.Waiting](err)
	return waiting
}

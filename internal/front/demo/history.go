package demo

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/loop/work"
	"abumi/internal/op"
)

//go:embed history.yaml
var history []byte

type event struct {
	Story bool

	Commit string
	Files  map[string]string

	Ago    time.Duration
	As, Op string
	Input  object
	Alive  bool
}

// replay gives the shop its past, by the operations that agents and people use.
func (s *Shop) replay(ctx context.Context) error {
	var events []event
	if err := yaml.Unmarshal(history, &events); err != nil {
		return fmt.Errorf("read the shop's history: %w", err)
	}
	defer s.ago.Store(0)
	session := ""
	for _, e := range events {
		switch {
		case s.err != nil:
			return s.err
		case e.Story:
			s.loop(ctx)
			continue
		case e.Commit != "":
			for name, content := range e.Files {
				s.put(name, content)
			}
			s.commit(ctx, e.Commit)
			continue
		}
		s.ago.Store(int64(e.Ago))
		result, err := s.invoke(ctx, e.As, e.Op, strings.ReplaceAll(asJSON(e.Input), "$session", session))
		if err != nil {
			return err
		}
		if started, ok := result.(work.Started); ok {
			session = started.SessionID
		}
		if e.Alive {
			s.alive = append(s.alive, session)
		}
	}
	return s.err
}

// loop plays the story, and has the second agent run into the policy and finish.
func (s *stage) loop(ctx context.Context) {
	second, session := s.story(ctx)
	second.hook(ctx, "codex", "Bash", object{"command": "terraform apply"})
	second.call(ctx, "finish_work_session", object{"sessionId": session, "summary": "Planned the move. It waits for a deploy."}, "status", "finished")
	s.commit(ctx, "Limit each customer's requests")
}

// invoke calls an operation for an agent, or for a person if none is named.
func (s *Shop) invoke(ctx context.Context, agent, name, input string) (op.Result, error) {
	all := op.All()
	operation := all[slices.IndexFunc(all, func(o op.Operation) bool { return o.Name == name })]
	call := &op.Call{Host: s.project.Host, Project: s.project.Reopen(), Caller: op.Caller{Name: agent, Person: agent == ""}}
	result, err := operation.Invoke(ctx, call, []byte(input))
	if err != nil {
		return nil, fmt.Errorf("the demo's call to %s: %w", name, err)
	}
	return result, nil
}

// raiseAlerts fills the year, with enough in this month for a recommendation.
func (s *Shop) raiseAlerts(ctx context.Context) error {
	rules := []string{"no-db-from-handlers", "mail-stands-alone", "no-db-from-handlers", "no-cycles"}
	var alerts []alert.Alert
	for back, n := range []int{9, 14, 11, 19, 23, 17, 31, 26, 12, 4} {
		for i := range n {
			a := alert.Alert{
				ID: alert.NewID(), At: alert.MonthStart(s.project.Now()).AddDate(0, -back, 0),
				Rule: rules[i%len(rules)], Action: alert.Warned, Resolved: i%4 > 0, Person: i%8 == 0,
			}
			if i%2 == 0 {
				a.Action = alert.Blocked
			}
			alerts = append(alerts, a)
		}
	}
	return alert.Save(ctx, s.project, alerts)
}

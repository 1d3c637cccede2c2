package session_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/base/fault"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project/projecttest"
)

func start(t *testing.T, f *projecttest.Fixture, request session.Request) (session.Session, []session.Conflict) {
	t.Helper()
	if request.Task == "" {
		request.Task = "work of " + request.Agent
	}
	s, conflicts, err := session.Start(t.Context(), f.Open(), request)
	if err != nil {
		t.Fatal(err)
	}
	return s, conflicts
}

func on(agent string, exclusive bool, elements ...string) session.Request {
	return session.Request{Agent: agent, Exclusive: exclusive, Elements: elements}
}

func beat(t *testing.T, f *projecttest.Fixture, id string) error {
	_, err := session.Heartbeat(t.Context(), f.Open(), id, func(context.Context, *session.Session, session.Moves) error { return nil })
	return err
}

func TestGate(t *testing.T) {
	tests := map[string]struct {
		first, second session.Request
		want          session.Gate
	}{
		"apart":                     {on("a", true, "shop.store"), on("b", true, "shop.service"), session.Allow},
		"ids that only start alike": {on("a", true, "shop.store"), on("b", true, "shop.storefront"), session.Allow},
		"same element":              {on("a", false, "shop.store"), on("b", false, "shop.store"), session.Warn},
		"descendant":                {on("a", false, "shop"), on("b", false, "shop.store"), session.Warn},
		"holder is exclusive":       {on("a", true, "shop.gateway.handlers"), on("b", false, "shop.gateway"), session.Deny},
		"asker is exclusive":        {on("a", false, "shop.gateway"), on("b", true, "shop.gateway.handlers", "shop.store"), session.Deny},
		"caution alone":             {on("a", false), session.Request{Agent: "b", Caution: true}, session.Warn},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			projecttest.OnBoth(t, "", func(t *testing.T, f *projecttest.Fixture) {
				start(t, f, test.first)
				s, conflicts := start(t, f, test.second)
				if s.Gate != test.want {
					t.Fatalf("gate = %s, want %s", s.Gate, test.want)
				}
				for _, c := range conflicts {
					if c.Agent != "a" || c.Task != "work of a" {
						t.Errorf("the conflict names %q and %q", c.Agent, c.Task)
					}
				}
				if test.want != session.Deny {
					return
				}
				if third, _ := start(t, f, on("c", true, "shop.store")); len(s.Leases) > 0 || third.Gate != session.Allow {
					t.Errorf("the denied session holds %v, and a third was given %s", s.Leases, third.Gate)
				}
			})
		})
	}
}

func TestExpiryIsFinal(t *testing.T) {
	projecttest.OnBoth(t, "", func(t *testing.T, f *projecttest.Fixture) {
		first, _ := start(t, f, on("a", true, "shop"))
		f.Advance(session.Timeout - time.Second)
		if err := beat(t, f, first.ID); err != nil {
			t.Fatal(err)
		}
		f.Advance(session.Timeout - time.Second)
		if s, _ := start(t, f, on("b", false, "shop")); s.Gate != session.Deny {
			t.Fatalf("a second before expiry the gate is %s", s.Gate)
		}
		f.Advance(time.Second)
		if s, _ := start(t, f, on("b", true, "shop")); s.Gate != session.Allow {
			t.Fatalf("at expiry the gate is %s", s.Gate)
		}
		f.Advance(-10 * time.Minute)
		if err := beat(t, f, first.ID); fault.KindOf(err) != fault.Conflict {
			t.Fatalf("with the clock set back, a heartbeat gave %v", err)
		}
		late, err := session.Finish(t.Context(), f.Open(), first.ID, func(context.Context, *session.Session) (session.Report, error) {
			return session.Report{Summary: "late"}, nil
		})
		if err != nil || late.Status != session.Expired || late.Report.Summary != "late" {
			t.Fatalf("a late finish gave %+v, %v", late, err)
		}
	})
}

func TestFinishTwiceHasOneEffect(t *testing.T) {
	projecttest.OnBoth(t, "", func(t *testing.T, f *projecttest.Fixture) {
		s, _ := start(t, f, on("a", true, "shop"))
		for _, summary := range []string{"first", "second"} {
			done, err := session.Finish(t.Context(), f.Open(), s.ID, func(context.Context, *session.Session) (session.Report, error) {
				return session.Report{Summary: summary}, nil
			})
			if err != nil || done.Status != session.Finished || done.Report.Summary != "first" {
				t.Fatalf("the %s finish gave %+v, %v", summary, done, err)
			}
		}
		if next, _ := start(t, f, on("b", true, "shop")); next.Gate != session.Allow {
			t.Errorf("after the finish the gate is %s", next.Gate)
		}
	})
}

func TestTouchExtendsLeasesAroundExclusiveOnes(t *testing.T) {
	projecttest.OnBoth(t, "", func(t *testing.T, f *projecttest.Fixture) {
		start(t, f, on("a", true, "shop.store"))
		s, _ := start(t, f, on("b", true, "shop.gateway"))
		err := session.Touch(t.Context(), f.Open(), s.ID, []string{"b.go", "a.go", "a.go"}, []string{"shop.gateway", "shop.service", "shop.store"})
		s, _ = session.Get(t.Context(), f.Open(), s.ID)
		if diff := cmp.Diff([]string{"shop.gateway", "shop.service"}, s.Leases); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
		files, err := session.Files(t.Context(), f.Open(), s.ID)
		if diff := cmp.Diff([]string{"a.go", "b.go"}, files); err != nil || diff != "" {
			t.Fatal(err, diff)
		}
		if third, _ := start(t, f, on("c", false, "shop.service")); third.Gate != session.Warn {
			t.Errorf("a lease gained by writing gave the gate %s", third.Gate)
		}
	})
}

func TestAClientsSessionsShareLeasesAndEndTogether(t *testing.T) {
	projecttest.OnBoth(t, "", func(t *testing.T, f *projecttest.Fixture) {
		declared, _ := start(t, f, session.Request{Agent: "a", Elements: []string{"shop"}, Exclusive: true, Connection: "mcp-1"})
		if err := session.Tie(t.Context(), f.Open(), declared.ID, "talk-1"); err != nil {
			t.Fatal(err)
		}
		if own, _ := start(t, f, session.Request{Agent: "a", Elements: []string{"shop.store"}, Client: "talk-1"}); own.Gate != session.Allow {
			t.Fatalf("the client's second session was given %s", own.Gate)
		}
		other, _ := start(t, f, on("b", false, "elsewhere"))
		if err := session.ReleaseConnection(t.Context(), f.Open(), "mcp-1"); err != nil {
			t.Fatal(err)
		}
		if live, err := session.Live(t.Context(), f.Open()); err != nil || len(live) != 1 || live[0].ID != other.ID {
			t.Fatalf("live sessions: %+v, %v", live, err)
		}
	})
}

func TestTaskIsChecked(t *testing.T) {
	projecttest.OnBoth(t, "", func(t *testing.T, f *projecttest.Fixture) {
		for _, task := range []string{" \n", strings.Repeat("x", session.MaxText+1)} {
			if _, _, err := session.Start(t.Context(), f.Open(), session.Request{Task: task}); fault.KindOf(err) != fault.Invalid {
				t.Errorf("a task of %d bytes gave %v", len(task), err)
			}
		}
	})
}

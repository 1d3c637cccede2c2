package session_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/adapter/git"
	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/core/model"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/projecttest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func guest(f *projecttest.Fixture, owner string) *project.Project {
	p := f.Open()
	p.Guest = &project.Guest{Owner: owner, Worktree: "/home/" + owner, Head: git.Head{Branch: "work-of-" + owner}}
	return p
}

func silent(context.Context, *session.Session, session.Moves) error { return nil }

func TestAnOwnersSessionIsOutOfAnothersReach(t *testing.T) {
	projecttest.OnBoth(t, "", func(t *testing.T, f *projecttest.Fixture) {
		ctx, first, second := t.Context(), guest(f, "first"), guest(f, "second")
		request := session.Request{Task: "migrate", Elements: []string{"shop"}, Exclusive: true, Client: "talk", Connection: "mcp"}
		s, _, err := session.Start(ctx, first, request)
		if err != nil || s.Owner != "first" || s.Worktree != "/home/first" || s.Branch != "work-of-first" {
			t.Fatalf("started %+v, %v", s, err)
		}
		_, beat := session.Heartbeat(ctx, second, s.ID, silent)
		_, finish := session.Finish(ctx, second, s.ID, func(context.Context, *session.Session) (session.Report, error) { return session.Report{}, nil })
		for name, err := range map[string]error{
			"heartbeat": beat, "finish": finish,
			"touch": session.Touch(ctx, second, s.ID, []string{"a.go"}, nil), "tie": session.Tie(ctx, second, s.ID, "talk"),
		} {
			if fault.KindOf(err) != fault.Denied {
				t.Errorf("another owner's %s gave %v", name, err)
			}
		}
		// Giving the same names for the client and the connection gains nothing.
		check(t, session.ReleaseClient(ctx, second, "talk"))
		check(t, session.ReleaseConnection(ctx, second, "mcp"))
		if id, err := session.TouchClient(ctx, second, "talk", nil, nil); id != "" || err != nil {
			t.Errorf("another owner touched %q, %v", id, err)
		}
		rival, conflicts, err := session.Start(ctx, second, request)
		if err != nil || rival.Gate != session.Deny || conflicts[0].Owner != "first" {
			t.Fatalf("another owner was given %s, with %+v, %v", rival.Gate, conflicts, err)
		}
		if s, err = session.Cancel(ctx, second, s.ID); err != nil || s.Status != session.Cancelled {
			t.Errorf("cancelling gave %s, %v", s.Status, err)
		}
	})
}

func TestConflictsAreTheLeasesThatOverlap(t *testing.T) {
	projecttest.OnBoth(t, "", func(t *testing.T, f *projecttest.Fixture) {
		random, p := rand.New(rand.NewPCG(1, 2)), f.Open()
		some := func(n int) (ids []string) {
			for range n {
				parts := make([]string, 1+random.IntN(4))
				for i := range parts {
					parts[i] = []string{"a", "A", "a-b", "a_", "a0", "é"}[random.IntN(6)]
				}
				ids = append(ids, strings.Join(parts, "."))
			}
			return ids
		}
		var sessions []session.Session
		for range 24 {
			s, _ := start(t, f, on("a", false, some(2)...))
			sessions = append(sessions, s)
		}
		for n := range 70 {
			asked := some(n)
			var got, want []string
			conflicts, err := session.Conflicts(t.Context(), p, asked, session.Self{})
			check(t, err)
			for _, c := range conflicts {
				got = append(got, c.Session+c.Element)
			}
			for _, s := range sessions {
				for _, held := range s.Leases {
					if slices.ContainsFunc(asked, func(e string) bool { return model.Overlap(e, held) }) {
						want = append(want, s.ID+held)
					}
				}
			}
			if slices.Sort(want); !slices.Equal(got, want) {
				t.Fatalf("for %v: %s", asked, cmp.Diff(want, got))
			}
		}
	})
}

func TestAListOfConflictsIsCutAfterTheExclusiveOnes(t *testing.T) {
	projecttest.OnBoth(t, "", func(t *testing.T, f *projecttest.Fixture) {
		const many = session.MostConflicts + 5
		for exclusive, parent := range map[bool]string{false: "shop.shared", true: "shop.alone"} {
			request := on("a", exclusive)
			for i := range many {
				request.Elements = append(request.Elements, fmt.Sprint(parent, ".part", i))
			}
			start(t, f, request)
		}
		for element, want := range map[string]int{"shop.shared": session.MostConflicts, "shop.alone": many, "shop": many} {
			conflicts, err := session.Conflicts(t.Context(), f.Open(), []string{element}, session.Self{})
			if err != nil || len(conflicts) != want || conflicts[want-1].Exclusive != (want == many) {
				t.Errorf("%s has %d conflicts, %v", element, len(conflicts), err)
			}
		}
	})
}

func TestAHeartbeatThatIsOvertakenRevivesNothing(t *testing.T) {
	projecttest.OnBoth(t, "", func(t *testing.T, f *projecttest.Fixture) {
		first, _ := start(t, f, on("a", true, "shop"))
		f.Advance(session.Timeout - time.Second)
		_, err := session.Heartbeat(t.Context(), f.Open(), first.ID, func(context.Context, *session.Session, session.Moves) error {
			f.Advance(time.Second)
			if second, _ := start(t, f, on("b", true, "shop")); second.Gate != session.Allow {
				t.Errorf("at expiry the gate is %s", second.Gate)
			}
			return nil
		})
		if live, _ := session.Live(t.Context(), f.Open()); fault.KindOf(err) != fault.Conflict || len(live) != 1 {
			t.Errorf("the heartbeat gave %v, and %d sessions are live", err, len(live))
		}
	})
}

func TestToldLastsFromOneHeartbeatToTheNext(t *testing.T) {
	projecttest.OnBoth(t, "", func(t *testing.T, f *projecttest.Fixture) {
		s, _ := start(t, f, session.Request{Facts: map[string]string{"k": "v"}})
		for last := s.StartedAt; last.Before(s.StartedAt.Add(3 * time.Minute)); last = last.Add(time.Minute) {
			f.Advance(time.Minute)
			check(t, session.Touch(t.Context(), f.Open(), s.ID, []string{"nul\x00 and \xff.go", strings.Repeat("long/", 1000)}, nil))
			_, err := session.Heartbeat(t.Context(), f.Open(), s.ID, func(_ context.Context, s *session.Session, _ session.Moves) error {
				if s.Told.Facts["k"] != "v" || !s.Told.At.Equal(last) {
					t.Errorf("told %+v, want it as of %v", s.Told, last)
				}
				s.Told.At = s.HeartbeatAt
				return nil
			})
			check(t, err)
		}
	})
}

func TestAHeartbeatDoesNotWaitForTheProjectsLock(t *testing.T) {
	f := projecttest.NewOn(t, store.PostgreSQL, "")
	s, _ := start(t, f, on("a", true, "shop"))
	db, err := f.Open().Store(t.Context())
	check(t, err)
	check(t, db.Write(t.Context(), func(context.Context) error { return beat(t, f, s.ID) }))
}

// The second replica finds another clock_timestamp first, so to it the database is an hour behind.
func TestLeasesAreJudgedByTheDatabasesClock(t *testing.T) {
	f := projecttest.NewOn(t, store.PostgreSQL, "")
	db, err := f.Open().Store(t.Context())
	check(t, err)
	_, err = db.Exec(t.Context(), `CREATE FUNCTION clock_timestamp() RETURNS timestamptz RETURN pg_catalog.clock_timestamp() - interval '1 hour'`)
	check(t, err)
	start(t, f, on("a", true, "shop"))

	f.Env["ABUMI_DATABASE_URL"] += "&search_path=abumi,pg_catalog"
	f.Host = f.NewHost()
	f.Advance(time.Hour)
	if s, _ := start(t, f, on("b", true, "shop")); s.Gate != session.Deny {
		t.Errorf("a replica whose clock is an hour ahead gave the gate %s", s.Gate)
	}
}

package store

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"abumi/internal/adapter/store/storetest"
	"abumi/internal/base/fault"
)

func TestPostgreSQLNeedsAKey(t *testing.T) {
	o := empty(t, PostgreSQL)
	o.Key = ""
	if _, err := Open(t.Context(), o); err == nil || !strings.Contains(err.Error(), "needs ABUMI_ENCRYPTION_KEY") {
		t.Errorf("got %v", err)
	}
}

func TestThePasswordIsInNoMessage(t *testing.T) {
	url := storetest.URL(t)
	if where := open(t, Options{URL: url, Key: newKey()}).Where(); strings.Contains(where, storetest.Password) {
		t.Errorf("the store is called %s", where)
	}
	for _, bad := range []string{strings.Replace(url, "@/d", "@/missing", 1), strings.Replace(url, "=disable", "=mistyped", 1)} {
		if _, err := Open(t.Context(), Options{URL: bad, Key: newKey()}); err == nil || strings.Contains(err.Error(), storetest.Password) {
			t.Errorf("%s gave %v", bad, err)
		}
	}
	for _, malformed := range []string{
		"postgres://u:12/hunter2@db/x", "postgres://u:a@hunter2@db/x", "postgres://u:1?hunter2@db/x", "postgres://u:1#hunter2@db/x",
		"postgres://u:%hunter2@db/x", "mysql://u:hunter2@db/x", "u:hunter2@db/x", "host=db password='hunter2",
	} {
		if _, where, err := parseURL(malformed); fault.KindOf(err) != fault.Invalid || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %s, %v", malformed, where, err)
		}
	}
}

func TestAStoreHealsAfterTheDatabaseRestarts(t *testing.T) {
	t.Parallel()
	server := storetest.Own(t)
	o := Options{URL: server.URL(t), Key: newKey()}
	p, events := Project{open(t, o), "p"}, watch(t, open(t, o))
	must(t, name(t.Context(), p.Store, "before"))

	must(t, server.Stop())
	if err := p.Write(t.Context(), nothing); fault.KindOf(err) != fault.Unavailable || p.Ping(t.Context()) == nil {
		t.Errorf("with the database down, a write gave %v", err)
	}
	must(t, server.Restart())
	expect(t, events, Event{})
	must(t, p.Write(t.Context(), func(ctx context.Context) error { return p.Announce(ctx, Memory, "m") }))
	expect(t, events, Event{"p", Memory, "m"})

	// This time the pools do not learn that their connections are dead until they use them.
	must(t, server.Restart())
	must(t, p.Write(t.Context(), func(ctx context.Context) error { return name(ctx, p.Store, "after") }))
	if got := names(t, p.Store); len(got) != 2 {
		t.Errorf("the store holds %q", got)
	}
}

func TestASlowWriteOfALiveProcessIsNotCutOff(t *testing.T) {
	t.Parallel()
	s := open(t, empty(t, PostgreSQL))
	must(t, s.Write(t.Context(), func(ctx context.Context) error {
		time.Sleep(silenceLimit + time.Second)
		return name(ctx, s, "slow")
	}))
}

func TestProjectsDoNotWaitForEachOther(t *testing.T) {
	s := open(t, empty(t, PostgreSQL))
	must(t, Project{s, "a"}.Write(t.Context(), func(context.Context) error { return Project{s, "b"}.Write(t.Context(), nothing) }))
}

// Each Write ends only once the next waits, so that they share a transaction as far as it takes them.
func TestWritesInAQueueKeepTheirOwnOutcomes(t *testing.T) {
	s := open(t, empty(t, PostgreSQL))
	const add = `INSERT INTO project_names (name, project) VALUES ($1, 'p')`
	refused := errors.New("refused")
	endings := map[string]func(ctx context.Context, cancel func()) error{
		"sound":     func(context.Context, func()) error { return nil },
		"refused":   func(context.Context, func()) error { return refused },
		"queued":    func(ctx context.Context, _ func()) error { return s.Queue(ctx, add, nil) },
		"swallowed": func(ctx context.Context, _ func()) error { _, _ = s.Exec(ctx, add, nil); return nil },
		"cancelled": func(ctx context.Context, cancel func()) error { cancel(); _, _ = s.Exec(ctx, `SELECT 1`); return nil },
	}
	var want []string
	for ending := range endings {
		var writers sync.WaitGroup
		var write func(kinds ...string)
		write = func(kinds ...string) {
			own := fmt.Sprint(ending, len(kinds))
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			err := s.Write(ctx, func(ctx context.Context) error {
				if kinds[0] == "sound" {
					want = append(want, own)
				}
				if len(kinds) > 1 {
					writers.Go(func() { write(kinds[1:]...) })
					for g, _ := s.engine.(*postgres).gates.Load(""); g.(*gate).waiting.Load() == 0; {
						runtime.Gosched()
					}
				}
				return errors.Join(s.Queue(ctx, add, own), endings[kinds[0]](ctx, cancel))
			})
			stored, _ := Collect(t.Context(), s, Column[string], `SELECT name FROM project_names WHERE name = $1`, own)
			if sound := kinds[0] == "sound"; sound != (err == nil) || sound != (len(stored) == 1) {
				t.Errorf("the %s write %s gave %v, and left %q", kinds[0], own, err, stored)
			}
		}
		write("sound", "sound", ending, "sound", ending)
		writers.Wait()
	}
	if slices.Sort(want); !slices.Equal(names(t, s), want) {
		t.Errorf("stored %q, want %q", names(t, s), want)
	}
}

package store

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"abumi/internal/adapter/store/storetest"
	"abumi/internal/base/fault"
)

// empty returns the options of a store that does not exist yet.
func empty(t *testing.T, database Dialect) Options {
	if database == SQLite {
		return Options{Home: t.TempDir()}
	}
	return Options{Home: t.TempDir(), URL: storetest.URL(t), Key: newKey()}
}

func onBoth(t *testing.T, test func(*testing.T, Options)) {
	for _, database := range []Dialect{SQLite, PostgreSQL} {
		t.Run(string(database), func(t *testing.T) { test(t, empty(t, database)) })
	}
}

func newKey() string { return base64.StdEncoding.EncodeToString(randomKey()) }

func nothing(context.Context) error { return nil }

func open(t *testing.T, o Options) *Store {
	t.Helper()
	s, err := Open(t.Context(), o)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func name(ctx context.Context, s *Store, name string) error {
	_, err := s.Exec(ctx, `INSERT INTO project_names (name, project) VALUES ($1, 'p')`, name)
	return err
}

func names(t *testing.T, s *Store) []string {
	t.Helper()
	all, err := Collect(t.Context(), s, Column[string], `SELECT name FROM project_names ORDER BY name`)
	must(t, err)
	return all
}

func TestWriteIsAllOrNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		s, undo := open(t, o), errors.New("undo")
		err := Project{s, "p"}.Write(t.Context(), func(ctx context.Context) error {
			must(t, s.Write(ctx, func(ctx context.Context) error { return name(ctx, s, "n") }))
			return undo
		})
		if left := names(t, s); !errors.Is(err, undo) || len(left) > 0 {
			t.Errorf("the write gave %v and left %q", err, left)
		}
		err = s.Write(t.Context(), func(ctx context.Context) error {
			must(t, name(ctx, s, "n"))
			_ = name(ctx, s, "n")
			return nil
		})
		if left := names(t, s); (err == nil) != (len(left) == 1) {
			t.Errorf("a write that passed over a failure gave %v and left %q", err, left)
		}
	})
}

func TestProcessesThatStartTogetherAllComeUpAndTakeTurns(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		const processes, turns = 6, 10
		var all sync.WaitGroup
		for range processes {
			all.Go(func() {
				s, err := Open(t.Context(), o)
				if err != nil {
					t.Error(err)
					return
				}
				defer s.Close()
				for range turns {
					err = errors.Join(err, Project{s, "p"}.Write(t.Context(), func(ctx context.Context) error {
						n, err := s.number(ctx, `SELECT COUNT(*) FROM project_names`)
						return errors.Join(err, name(ctx, s, fmt.Sprint(n, s.Digest("same key"))))
					}))
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		all.Wait()
		s := open(t, o)
		if got := names(t, s); len(got) != processes*turns || slices.ContainsFunc(got, func(n string) bool { return !strings.HasSuffix(n, s.Digest("same key")) }) {
			t.Errorf("the writes left %q", got)
		}
	})
}

func TestExclusivelyKeepsAnotherProcessOut(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		first, second := open(t, o), open(t, o)
		must(t, first.Exclusively(t.Context(), "job", func() error {
			ctx, cancel := context.WithTimeout(t.Context(), 3*lockRetry)
			defer cancel()
			if second.Exclusively(ctx, "job", func() error { return nil }) == nil {
				t.Error("two ran at once")
			}
			return second.Write(t.Context(), nothing)
		}))
		must(t, second.Exclusively(t.Context(), "job", func() error { return nil }))
	})
}

func TestTextIsKeptAndSortedAlike(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		s := open(t, o)
		for _, text := range []string{"b", "é", "a_", "B", "a.b", "a-b", "z\x00nul", "z\xffbad"} {
			must(t, name(t.Context(), s, text))
		}
		if got, want := names(t, s), []string{"B", "a-b", "a.b", "a_", "b", "z\uFFFDbad", "z\uFFFDnul", "é"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		if project, err := s.named(t.Context(), "z\x00nul"); project != "p" {
			t.Errorf("looking a name up as it was given found %q, %v", project, err)
		}
	})
}

func TestAnotherKeyIsRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		must(t, open(t, o).Ping(t.Context()))
		o.Key = newKey()
		if _, err := Open(t.Context(), o); fault.KindOf(err) != fault.Denied {
			t.Errorf("got %v", err)
		}
	})
}

// watch returns the events that s hears, once it is listening.
func watch(t *testing.T, s *Store) <-chan Event {
	events := make(chan Event, 100)
	var watching sync.WaitGroup
	watching.Go(func() { _ = s.Watch(t.Context(), func(e Event) { events <- e }) })
	t.Cleanup(watching.Wait)
	expect(t, events, Event{})
	return events
}

func expect(t *testing.T, events <-chan Event, want Event) {
	t.Helper()
	select {
	case got := <-events:
		if got != want {
			t.Fatalf("heard %+v, want %+v", got, want)
		}
	case <-time.After(time.Minute):
		t.Fatalf("never heard %+v", want)
	}
}

func TestAnotherProcessHearsOfWhatIsCommitted(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		p, events := Project{open(t, o), "p"}, watch(t, open(t, o))
		_ = p.Write(t.Context(), func(ctx context.Context) error {
			return errors.Join(p.Announce(ctx, Memory, "undone"), errors.New("undo"))
		})
		must(t, p.Write(t.Context(), func(ctx context.Context) error {
			for i := range 100 {
				must(t, p.Announce(ctx, Sessions, fmt.Sprint(i)))
			}
			return p.Announce(ctx, Memory, "an \"odd\"\nid\x00")
		}))
		expect(t, events, Event{"p", Sessions, ""})
		expect(t, events, Event{"p", Memory, "an \"odd\"\nid\x00"})
		must(t, p.Announce(t.Context(), Changes, "last"))
		must(t, p.Close())
		expect(t, events, Event{"p", Changes, "last"})
	})
}

// Backups and the joining of projects rely on this.
func TestEveryTableHasAKeyAndPortableColumns(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		s := open(t, o)
		tables, err := s.tables(t.Context())
		must(t, err)
		all, err := s.engine.columns(t.Context())
		must(t, err)
		for _, c := range all {
			i := slices.IndexFunc(tables, func(t table) bool { return t.name == c.table })
			if i < 0 || !slices.ContainsFunc(tables[i].columns, func(c column) bool { return c.key }) {
				t.Errorf("%s is not found in the migrations, or has no primary key", c.table)
			}
			if !slices.Contains([]string{"TEXT", "BIGINT", "BOOLEAN", "BYTEA"}, c.kind) {
				t.Errorf("%s.%s is %s", c.table, c.name, c.kind)
			}
		}
		must(t, s.Write(t.Context(), func(ctx context.Context) error { return s.moveProject(ctx, "a", "b") }))
		must(t, s.Scrub(t.Context()))
	})
}

func TestGainingANameOrphansNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		s := open(t, o)
		project := func(id, origin, dir string) string {
			p, err := s.Project(t.Context(), Identity{ID: id, Dir: dir, Origin: func() string { return origin }})
			must(t, err)
			return p.ID
		}
		first, second := project("", "", "/a"), project("", "host/shop", "/b")
		_, err := s.Exec(t.Context(), `INSERT INTO sessions (id, project, status, client, connection, started_at, heartbeat_at, sealed) VALUES ('s', $1, 'active', '', '', 0, 0, $2)`, first, []byte{0})
		must(t, err)

		joined := project("", "host/shop", "/a")
		holders, err := Collect(t.Context(), s, Column[string], `SELECT project FROM sessions`)
		must(t, err)
		if first == second || joined != second || holders[0] != second {
			t.Fatalf("%s and %s joined as %s, and the row is with %s", first, second, joined, holders)
		}
		for _, id := range []string{project("x", "host/shop", "/a"), project("", "host/shop", "/b"), project("x", "", "/c")} {
			if id != joined {
				t.Errorf("with an id the project is %s, want %s", id, joined)
			}
		}
		if fork := project("y", "host/shop", "/a"); fork == joined || project("x", "host/shop", "/a") != joined {
			t.Error("two ids did not stay two projects")
		}
	})
}

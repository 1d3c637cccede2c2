package store

import (
	"context"
	"fmt"
	"sync"
	"testing"
)

func TestLightStatementsKeepTheirOwnResultsAndErrors(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		s, ctx := open(t, o), Light(t.Context())
		var callers sync.WaitGroup
		for i := range 60 {
			callers.Go(func() {
				own := fmt.Sprint("n", i)
				if i%10 == 0 {
					if _, err := s.Exec(ctx, `INSERT INTO project_names (name, project) VALUES ($1, NULL)`, own); err == nil {
						t.Errorf("%s was stored without a project", own)
					}
					return
				}
				for want := int64(1); want >= 0; want-- {
					if n, err := s.Exec(ctx, `INSERT INTO project_names (name, project) VALUES ($1, 'p') ON CONFLICT DO NOTHING`, own); n != want || err != nil {
						t.Errorf("adding %s changed %d rows, want %d: %v", own, n, want, err)
					}
				}
				got, err := Collect(ctx, s, func(scan Scan) (string, error) {
					var (
						name   Dialect
						length int
						known  bool
						none   []byte
					)
					err := scan(&name, &length, &known, &none)
					return fmt.Sprint(name, " ", length, known, len(none), none == nil), err
				}, `SELECT name, length(name), project = 'p', NULL FROM project_names WHERE name = $1`, own)
				if want := fmt.Sprint(own, " ", len(own), true, 0, true); err != nil || len(got) != 1 || got[0] != want {
					t.Errorf("read %q, want %q: %v", got, want, err)
				}
			})
		}
		if callers.Wait(); len(names(t, s)) != 54 {
			t.Errorf("stored %q", names(t, s))
		}
	})
}

func TestALightStatementThatWaitsForARowHoldsUpNoOther(t *testing.T) {
	s, light := open(t, empty(t, PostgreSQL)), Light(t.Context())
	const move = `UPDATE project_names SET project = $1 WHERE name = $2`
	must(t, name(light, s, "held"))
	must(t, name(light, s, "free"))
	waited := make(chan error)
	must(t, s.Write(t.Context(), func(ctx context.Context) error {
		_, err := s.Exec(ctx, move, "first", "held")
		go func() {
			_, err := s.Exec(light, move, "second", "held")
			waited <- err
		}()
		for i := 0; i < 20 && err == nil; i++ {
			_, err = s.Exec(light, move, fmt.Sprint(i), "free")
		}
		return err
	}))
	must(t, <-waited)
	if got, err := Collect(light, s, Column[string], `SELECT project FROM project_names ORDER BY name`); fmt.Sprint(got) != "[19 second]" {
		t.Errorf("the rows hold %q: %v", got, err)
	}
}

func TestQueuedStatementsAreSeenAndFailTheirWrite(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		s := open(t, o)
		const add = `INSERT INTO project_names (name, project) VALUES ($1, 'p')`
		must(t, s.Write(t.Context(), func(ctx context.Context) error {
			must(t, s.Queue(ctx, add, "a"))
			if seen, err := Collect(ctx, s, Column[string], `SELECT name FROM project_names`); len(seen) != 1 {
				t.Errorf("the write sees %q: %v", seen, err)
			}
			return s.Queue(ctx, add, "b")
		}))
		err := s.Write(t.Context(), func(ctx context.Context) error {
			must(t, s.Queue(ctx, add, "c"))
			return s.Queue(ctx, add, "a")
		})
		if left := names(t, s); err == nil || fmt.Sprint(left) != "[a b]" {
			t.Errorf("a write that failed gave %v and left %q", err, left)
		}
	})
}

package durable_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"abumi/internal/adapter/durable"
	"abumi/internal/adapter/store"
	"abumi/internal/adapter/store/storetest"
)

func TestAttemptsShareAJournal(t *testing.T) {
	for name, options := range map[string]store.Options{
		"SQLite":     {Home: t.TempDir() + "/a 100% odd?name#"},
		"PostgreSQL": {Home: t.TempDir(), URL: storetest.URL(t), Key: storetest.Key},
	} {
		t.Run(name, func(t *testing.T) {
			db, err := store.Open(t.Context(), options)
			must(t, err)
			defer db.Close()
			var engines [2]*durable.Engine
			for i := range engines {
				engines[i], err = durable.Open(t.Context(), db)
				must(t, err)
				defer engines[i].Close()
			}
			// An entry whose name ends in ! fails.
			for i, c := range []struct{ entries, runs, why string }{
				{"a b! c d!", "a b! c d!", "nothing is known"},
				{"a b! c d!", "d!", "only the error that ended the attempt is tried again"},
				{"a b! c d e", "d e", "what an earlier attempt inherited is handed on"},
				{"a x c", "x c", "it goes on afresh from a name that differs"},
				{"a x c e", "e", "and what followed the old name is gone"},
			} {
				if got := attempt(t, engines[i%2], c.entries); got != c.runs {
					t.Fatalf("of %q it ran %q, want %q: %s", c.entries, got, c.runs, c.why)
				}
			}
			prefixes, err := engines[0].Prefixes()
			if must(t, err); !slices.Equal(prefixes, []string{"run"}) {
				t.Errorf("the prefixes are %q", prefixes)
			}
			must(t, engines[0].Forget("run"))
			if got := attempt(t, engines[1], "a"); got != "a" {
				t.Error("the journal was not forgotten")
			}
		})
	}
}

// attempt returns the entries that really ran.
func attempt(t *testing.T, e *durable.Engine, entries string) string {
	t.Helper()
	var ran []string
	must(t, e.Run("run/1", func(j *durable.Journal) error {
		for name := range strings.FieldsSeq(entries) {
			fails := strings.HasSuffix(name, "!")
			result, err := j.Do(t.Context(), name, func(context.Context) ([]byte, error) {
				if ran = append(ran, name); fails {
					return nil, errors.New(name)
				}
				return []byte(name), nil
			})
			if fails && (err == nil || err.Error() != name) || !fails && string(result) != name {
				t.Errorf("%s gave %q, %v", name, result, err)
			}
		}
		return nil
	}))
	return strings.Join(ran, " ")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

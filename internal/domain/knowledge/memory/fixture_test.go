package memory_test

import (
	"slices"
	"testing"
	"time"

	"abumi/internal/base/fault"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/project/projecttest"
)

const day = 24 * time.Hour

var (
	agent  = memory.Actor{Name: "agent"}
	person = memory.Actor{Name: "maintainer", Person: true}
)

type fixture struct {
	*projecttest.Fixture
	t *testing.T
}

func newShop(t *testing.T) fixture {
	t.Helper()
	t.Parallel()
	return fixture{projecttest.New(t, projecttest.Shop), t}
}

// must ends a test that meets an error where none is expected.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f fixture) remember(d memory.Draft) memory.Remembered {
	f.Advance(time.Second)
	if d.Author == "" {
		d.Author = agent.Name
	}
	return must(memory.Remember(f.t.Context(), f.Open(), d))
}

func (f fixture) add(title, content string, elements ...string) memory.Memory {
	return f.remember(memory.Draft{Title: title, Content: content, Elements: elements}).Memory
}

func (f fixture) recall(q memory.Query) []memory.Memory {
	return must(memory.Recall(f.t.Context(), f.Open(), q)).Memories
}

func (f fixture) show(ref string) memory.Memory {
	return must(memory.Show(f.t.Context(), f.Open(), ref)).Memory
}

func (f fixture) reasons(title string) []memory.Reason {
	for _, w := range must(memory.Review(f.t.Context(), f.Open(), 0)).Memories {
		if w.Memory.Title == title {
			return w.Reasons
		}
	}
	return nil
}

func (f fixture) wantTitles(got []memory.Memory, want ...string) {
	f.t.Helper()
	var titles []string
	for _, m := range got {
		titles = append(titles, m.Title)
	}
	if !slices.Equal(titles, want) {
		f.t.Errorf("got %q, want %q", titles, want)
	}
}

func (f fixture) wantRecall(query string, want ...string) {
	f.t.Helper()
	f.wantTitles(f.recall(memory.Query{Text: query}), want...)
}

func (f fixture) wantReasons(title string, want ...memory.Reason) {
	f.t.Helper()
	if got := f.reasons(title); !slices.Equal(got, want) {
		f.t.Errorf("%s waits for review as %q, want %q", title, got, want)
	}
}

func (f fixture) wantFault(err error, want fault.Kind) {
	f.t.Helper()
	if err == nil || fault.KindOf(err) != want {
		f.t.Errorf("got error %v, want one of kind %s", err, want)
	}
}

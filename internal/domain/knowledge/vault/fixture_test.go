package vault

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/project/projecttest"
)

var person = memory.Actor{Name: "maintainer", Person: true}

type fixture struct {
	*projecttest.Fixture
	t   *testing.T
	dir string
}

func newVault(t *testing.T) fixture {
	t.Helper()
	t.Parallel()
	return fixture{projecttest.New(t, projecttest.Shop), t, t.TempDir()}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func (f fixture) add(title, content string, elements ...string) memory.Memory {
	f.Advance(time.Second)
	return must(memory.Remember(f.t.Context(), f.Open(), memory.Draft{Title: title, Content: content, Elements: elements, Author: "agent"})).Memory
}

// sync also makes sure that a second one has nothing to do.
func (f fixture) sync() Report {
	f.t.Helper()
	f.Advance(time.Second)
	report := must(Sync(f.t.Context(), f.Open(), f.dir, person))
	if again := must(Sync(f.t.Context(), f.Open(), f.dir, person)); !again.Quiet() {
		f.t.Errorf("a second sync says:\n%s", again.Markdown())
	}
	return report
}

func (f fixture) path(name string) string { return filepath.Join(f.dir, name) }
func (f fixture) read(name string) string { return string(must(os.ReadFile(f.path(name)))) }
func (f fixture) write(name, data string) { check(os.WriteFile(f.path(name), []byte(data), 0o600)) }

func (f fixture) replace(name, old, with string) {
	f.write(name, strings.Replace(f.read(name), old, with, 1))
}

func (f fixture) show(ref string) memory.Memory {
	return must(memory.Show(f.t.Context(), f.Open(), ref)).Memory
}

func (f fixture) edit(ref, content string) {
	must(memory.Edit(f.t.Context(), f.Open(), ref, memory.Revision{Content: &content}, person))
}

func (f fixture) wantMemories(want ...string) {
	f.t.Helper()
	var got []string
	for _, m := range must(memory.List(f.t.Context(), f.Open(), memory.Filter{})).Memories {
		got = append(got, m.Title+": "+m.Content)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		f.t.Errorf("memory holds %q, want %q", got, want)
	}
}

func (f fixture) wantIn(name string, parts ...string) {
	f.t.Helper()
	for _, part := range parts {
		if content := f.read(name); !strings.Contains(content, part) {
			f.t.Errorf("%s lacks %q:\n%s", name, part, content)
		}
	}
}

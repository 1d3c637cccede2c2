package graph

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// worktree is a project on disk with a cache.
type worktree struct {
	t                  *testing.T
	root, cache, probe string
}

func newWorktree(t *testing.T, files map[string]string) worktree {
	w := worktree{t: t, root: t.TempDir(), cache: filepath.Join(t.TempDir(), "cache"), probe: filepath.Join(t.TempDir(), "probe")}
	for p, content := range files {
		w.write(p, content)
	}
	return w
}

func (w worktree) file(p string) string {
	file := filepath.Join(w.root, p)
	must(w.t, os.MkdirAll(filepath.Dir(file), 0o700))
	return file
}

func (w worktree) write(p, content string) {
	must(w.t, os.WriteFile(w.file(p), []byte(content), 0o600))
}

// now is the file system's own time, by which a test can do without a margin and without sleeping.
func (w worktree) now() int64 {
	must(w.t, os.WriteFile(w.probe, []byte("x"), 0o600))
	return tree.StatFile(w.probe).Changed
}

// tick makes all that has been written fit for the cache.
func (w worktree) tick() {
	for start := w.now(); w.now() == start; {
		runtime.Gosched()
	}
}

func (w worktree) scanner(t tree.Tree) *Scanner {
	s, now := NewScanner(t, w.cache), w.now()
	s.cache.settled = func(stamp tree.Stamp) bool { return stamp.Changed < now }
	return s
}

// agree scans with the cache and without.
func (w worktree) agree(when string, t tree.Tree) {
	w.t.Helper()
	fresh, cached := all(w.t, NewScanner(t, "")), all(w.t, w.scanner(t))
	if diff := cmp.Diff(fresh, cached, cmp.Comparer(func(a, b *scan.Language) bool { return a == b })); diff != "" {
		w.t.Fatalf("%s (-fresh +cached):\n%s", when, diff)
	}
}

// stored counts the entries that this build finds in the cache.
func (w worktree) stored() int {
	s, n := w.scanner(tree.Disk(w.root)), 0
	listed, err := s.listed()
	must(w.t, err)
	for l, sources := range listed {
		for i, e := range s.cache.load(l, sources) {
			if sources[i].restore(s.tree, e) {
				n++
			}
		}
	}
	return n
}

// Names are all one letter long, so that most edits keep a file's size.
func randomFile(r *rand.Rand) (path, content string) {
	name := func() string { return string(rune('a' + r.IntN(3))) }
	choices := [][2]string{
		{name() + "/" + name() + ".go", fmt.Sprintf("package p\nimport \"%s/%s\"", name(), name())},
		{name() + "/" + name() + ".py", fmt.Sprintf("from %s import %s\nimport %s", name(), name(), name())},
		{name() + "/" + name() + ".ts", fmt.Sprintf("import '@/%s'\nimport './%s'", name(), name())},
		{name() + "/" + name() + ".java", fmt.Sprintf("package %s; import %s.*; class X%s { X%s x; }", name(), name(), name(), name())},
		{name() + "/" + name() + ".kt", fmt.Sprintf("package %s\nimport %s.*\nfun %s() = %s()", name(), name(), name(), name())},
		{name() + "/" + name() + ".cs", fmt.Sprintf("using %s; namespace %s; class X%s { X%s x; }", name(), name(), name(), name())},
		{name() + "/" + []string{"lib", "a", "b"}[r.IntN(3)] + ".rs", fmt.Sprintf("#[cfg(test)] mod %s; use crate::%s::X;", name(), name())},
		{name() + "/__init__.py", []string{"", "\x00\x00", "# @generated abumi:allow"}[r.IntN(3)]},
		{"go.mod", "module " + name()},
		{"tsconfig.json", fmt.Sprintf(`{"compilerOptions": {"paths": {"@/*": ["./%s/*"]}}}`, name())},
		{"pyproject.toml", fmt.Sprintf("tool.ruff.src = ['%s']", name())},
		{".gitignore", name() + ".*"},
	}
	choice := choices[r.IntN(len(choices)+8)%len(choices)]
	return choice[0], choice[1]
}

func (w worktree) change(r *rand.Rand) {
	p, content := randomFile(r)
	other, _ := randomFile(r)
	before, err := os.Stat(w.file(p))
	switch choice := r.IntN(7); {
	case err != nil || choice < 2:
		w.write(p, content)
	case choice == 2: // as cp -p and rsync do
		w.write(p, content)
		must(w.t, os.Chtimes(w.file(p), time.Time{}, before.ModTime()))
	case choice == 3:
		must(w.t, os.Remove(w.file(p)))
	case choice == 4:
		must(w.t, os.Rename(w.file(p), w.file(other)))
	case choice == 5: // two folders change places, which touches no file in them
		a, b, spare := filepath.Dir(w.file("a/x")), filepath.Dir(w.file("b/x")), w.file("spare")
		must(w.t, errors.Join(os.Rename(a, spare), os.Rename(b, a), os.Rename(spare, b)))
	default:
		w.agree("with an overlay", tree.Overlay(tree.Disk(w.root), map[string][]byte{p: []byte(content), other: nil}))
	}
}

func TestCachedEqualsFreshAfterAnyChanges(t *testing.T) {
	for seed := range uint64(4) {
		r, w, hits := rand.New(rand.NewPCG(seed, 1)), newWorktree(t, nil), 0
		for step := range 80 {
			for range 1 + r.IntN(3) {
				w.change(r)
			}
			if r.IntN(4) == 0 {
				w.tick()
			}
			hits += w.stored()
			w.agree(fmt.Sprintf("seed %d, step %d", seed, step), tree.Disk(w.root))
		}
		if hits == 0 {
			t.Errorf("seed %d never used the cache", seed)
		}
	}
}

func TestDamagedCacheCountsAsEmpty(t *testing.T) {
	w := newWorktree(t, map[string]string{"a.py": "import b", "b.py": ""})
	w.tick()
	w.agree("at first", tree.Disk(w.root))
	file := cache{dir: w.cache}.file(LanguageOf("a.py"))
	whole, err := os.ReadFile(file)
	must(t, err)
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, whole[:i]} {
			must(t, os.WriteFile(file, damaged, 0o600))
			if n := w.stored(); n != 0 {
				t.Fatalf("%d entries survive damage at byte %d", n, i)
			}
		}
	}
	if w.agree("after damage", tree.Disk(w.root)); w.stored() != 2 {
		t.Error("the cache was not mended")
	}

	otherBuild := whole[:len(whole)-crc32.Size]
	otherBuild[len(Build())] ^= 1
	must(t, os.WriteFile(file, binary.LittleEndian.AppendUint32(otherBuild, crc32.ChecksumIEEE(otherBuild)), 0o600))
	if w.stored() != 0 {
		t.Error("another build's cache was used")
	}
}

func TestCacheOutOfReachIsHarmless(t *testing.T) {
	w := newWorktree(t, shop())
	w.cache = filepath.Join(w.root, "README.md", "cache")
	w.tick()
	w.agree("with a file in the cache's place", tree.Disk(w.root))
}

func TestScansAtOnceLeaveAWholeCache(t *testing.T) {
	w := newWorktree(t, shop())
	w.tick()
	var scans sync.WaitGroup
	for range 8 {
		s := w.scanner(tree.Disk(w.root))
		scans.Go(func() { _, _ = s.All(t.Context()) })
	}
	scans.Wait()
	leftovers, _ := filepath.Glob(filepath.Join(w.cache, "*.tmp"))
	if got, want := w.stored(), len(all(t, w.scanner(tree.Disk(w.root))).Files); got != want || leftovers != nil {
		t.Errorf("%d entries of %d, and %v", got, want, leftovers)
	}
}

func TestFileWrittenWithinATickIsNotSettled(t *testing.T) {
	start := time.Unix(1000, 500_000_001)
	ago := func(d time.Duration) int64 { return start.Add(-d).UnixNano() }
	second := time.Unix(999, 0).UnixNano()
	for stamp, want := range map[tree.Stamp]bool{
		{Modified: ago(time.Second), Changed: ago(time.Second)}:     true,
		{Modified: ago(time.Hour), Changed: ago(time.Millisecond)}:  false,
		{Modified: ago(time.Millisecond), Changed: ago(time.Hour)}:  false,
		{Modified: ago(-time.Second), Changed: ago(-time.Second)}:   false,
		{Modified: ago(-48 * time.Hour), Changed: ago(time.Second)}: true,
		{Modified: second, Changed: second}:                         false,
	} {
		if Settled(start)(stamp) != want {
			t.Errorf("%+v: got %v", stamp, !want)
		}
	}
}

// The summary sets every field, so that one added to scan.Facts fails here until the codec has it.
func TestCodecKeepsEveryField(t *testing.T) {
	want := summary{generated: true, waivers: true, skipped: "why", facts: scan.Facts{
		Package: "p", Defines: []string{"A"},
		Imports: []scan.Import{{Spec: "a", Names: []string{"b", "c"}, Line: 300, Column: 2, Kind: scan.Type, Form: 200}},
	}}
	for _, v := range []reflect.Value{reflect.ValueOf(want), reflect.ValueOf(want.facts), reflect.ValueOf(want.facts.Imports[0])} {
		for field, value := range v.Fields() {
			if value.IsZero() {
				t.Errorf("%s is not set", field.Name)
			}
		}
	}
	body := string(appendSummary(nil, &want))
	if got, ok := decodeSummary(body); !ok || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	for i := range body {
		if _, ok := decodeSummary(body[:i]); ok {
			t.Errorf("%d bytes of %d passed for whole", i, len(body))
		}
	}
}

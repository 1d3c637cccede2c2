package conformance_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"abumi/internal/core/conformance"
)

// world is a small random project, whose verdicts can be worked out by brute force.
type world struct {
	imports [elements * filesEach][]int
	padding files
}

const elements, filesEach = 6, 3

func pathOf(file int) string { return fmt.Sprintf("e%d/f%d", file/filesEach, file%filesEach) }

// Elements 0 to 2 are layers, and the rest are what chains run through.
const worldRules = `rules:
  among-elements: {acyclic: {within: app}}
  among-files: {acyclic: {files: app}}
  layers: {transitive: true, layers: [e0, e1, e2]}
  apart: {transitive: true, independent: [e0, e1, e2]}
  forbid: {transitive: true, forbid: {from: e1, to: e4}}
`

func (w *world) source(file int) string {
	var b strings.Builder
	for _, to := range w.imports[file] {
		fmt.Fprintf(&b, "import '../%s'\n", pathOf(to))
	}
	return b.String()
}

func (w *world) files() files {
	f := w.padding.with(files{".abumi/rules.yaml": worldRules, ".abumi/model.yaml": "elements:\n  app:\n    elements:\n"})
	for e := range elements {
		f[".abumi/model.yaml"] += fmt.Sprintf("      e%d: {code: e%[1]d}\n", e)
	}
	for file := range w.imports {
		f[pathOf(file)+".ts"] = w.source(file)
	}
	return f
}

// closure says which part reaches which, where part maps files to parts.
func (w *world) closure(part func(int) int) (reaches [elements * filesEach][elements * filesEach]bool) {
	for from, targets := range w.imports {
		for _, to := range targets {
			reaches[part(from)][part(to)] = part(from) != part(to)
		}
	}
	for via := range reaches {
		for from := range reaches {
			for to := range reaches {
				reaches[from][to] = reaches[from][to] || reaches[from][via] && reaches[via][to]
			}
		}
	}
	return reaches
}

func (w *world) broken() map[string]bool {
	byFile, byElement := w.closure(func(f int) int { return f }), w.closure(func(f int) int { return f / filesEach })
	broken := map[string]bool{}
	for from := range byFile {
		for to := range byFile {
			a, b := from/filesEach, to/filesEach
			for name, breaks := range map[string]bool{
				"among-files": from == to, "layers": a <= 2 && b < a, "apart": a <= 2 && b <= 2 && a != b, "forbid": a == 1 && b == 4,
			} {
				if breaks && byFile[from][to] {
					broken[name] = true
				}
			}
		}
		if byElement[from][from] {
			broken["among-elements"] = true
		}
	}
	return broken
}

func rulesOf(r *conformance.Report) map[string]bool {
	names := map[string]bool{}
	for _, f := range r.Findings {
		names[f.Rule] = true
	}
	return names
}

func keysOf(r *conformance.Report) (keys []string) {
	for _, f := range r.Findings {
		if strings.HasPrefix(f.Rule, "among") {
			f.Key.Where, f.Key.Subject = "", "" // of two cycles that are as short, either may be shown
		}
		keys = append(keys, fmt.Sprint(f.Key))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// After any run of edits, some of which are refused, a whole check agrees with brute
// force, and the quick judgement of each edit agrees with the thorough one.
func TestRandomEdits(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 1))
		w, cache := &world{padding: files{}}, ""
		if seed%2 == 0 { // large enough to be given a summary
			cache = t.TempDir()
			for i := range 200 {
				w.padding[fmt.Sprintf("padding/p%d.ts", i)] = ""
			}
		}
		for step := range 30 {
			next, change := w.edit(random)
			before, was, is := w.files(), w.broken(), next.broken()
			quick := before.added(t, cache, change, conformance.Options{})
			thorough := before.added(t, "", change, conformance.Options{Thorough: true})
			if !slices.Equal(keysOf(quick), keysOf(thorough)) {
				t.Fatalf("seed %d, step %d: quick gives %v, thorough %v", seed, step, quick.Findings, thorough.Findings)
			}
			added := rulesOf(quick)
			for _, name := range []string{"among-elements", "among-files", "layers", "apart", "forbid"} {
				if added[name] && !is[name] || is[name] && !was[name] && !added[name] {
					t.Fatalf("seed %d, step %d: %s was broken: %v, is: %v, reported: %v", seed, step, name, was[name], is[name], added[name])
				}
			}
			if got := rulesOf(next.files().check(t, "")); !maps.Equal(got, is) {
				t.Fatalf("seed %d, step %d: the check breaks %v, brute force %v", seed, step, got, is)
			}
			if len(added) == 0 || random.IntN(3) == 0 {
				w = next
			}
		}
	}
}

// edit adds an import to one or two files, or takes one away.
func (w *world) edit(random *rand.Rand) (*world, files) {
	next, change := *w, files{}
	for range 1 + random.IntN(2) {
		file := random.IntN(len(w.imports))
		if had := next.imports[file]; len(had) > 0 && random.IntN(3) == 0 {
			next.imports[file] = had[1:]
		} else {
			next.imports[file] = append(slices.Clone(had), random.IntN(len(w.imports)))
		}
		change[pathOf(file)+".ts"] = next.source(file)
	}
	return &next, change
}

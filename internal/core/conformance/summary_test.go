package conformance_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"abumi/internal/core/conformance"
	"abumi/internal/core/graph"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
)

// ladder is a project of so many elements, in which each file imports one of the next element.
func ladder(elements, filesEach int) files {
	f := files{
		".abumi/rules.yaml": "rules:\n  no-cycles: {acyclic: {within: app}}\n",
		".abumi/model.yaml": "elements:\n  app:\n    elements:\n",
	}
	for e := range elements {
		f[".abumi/model.yaml"] += fmt.Sprintf("      e%d: {code: e%[1]d}\n", e)
		for i := range filesEach {
			f[fmt.Sprintf("e%d/f%d.ts", e, i)] = fmt.Sprintf("import '../e%d/f%d'\n", e+1, i)
			if e == elements-1 {
				f[fmt.Sprintf("e%d/f%d.ts", e, i)] = ""
			}
		}
	}
	return f
}

func TestAWriteReadsOnlyTheFilesOfItsCycle(t *testing.T) {
	project, cache := ladder(30, 10), t.TempDir()
	project.check(t, cache)
	var paths, read []string
	for p := range project {
		paths = append(paths, p)
	}
	rec, err := record.Load(tree.FromList(paths, func(p string) ([]byte, error) {
		if graph.LanguageOf(p) != nil {
			read = append(read, p)
		}
		return []byte(project[p]), nil
	}))
	if err != nil {
		t.Fatal(err)
	}
	for range 2 { // a refused write leaves nothing behind that slows the next
		read = nil
		report, err := conformance.Added(t.Context(), rec, graph.NewScanner(rec.Tree, cache),
			map[string][]byte{"e3/new.ts": []byte("import '../e1/f5'")}, conformance.Options{Now: today})
		if err != nil || len(report.Findings) != 1 || !slices.Equal(read, []string{"e1/f0.ts", "e2/f0.ts"}) {
			t.Fatalf("found %v (%v) after reading %v", report, err, read)
		}
	}
}

func TestAStaleSummaryNeverBlocks(t *testing.T) {
	project, cache := ladder(300, 1), t.TempDir()
	project.check(t, cache)
	project["e1/f0.ts"] = ""
	if found := project.added(t, cache, files{"e2/f0.ts": "import '../e0/f0'"}, conformance.Options{}).Findings; len(found) > 0 {
		t.Errorf("the cycle has been broken, and yet: %v", found)
	}
}

func TestASummaryFollowsALinkFromFileToFile(t *testing.T) {
	project, cache := ladder(30, 10), t.TempDir()
	project[".abumi/model.yaml"] += "      a: {code: a}\n      b: {code: b}\n"
	project["a/one.ts"], project["b/b.ts"] = "", ""
	project.check(t, cache)
	for _, change := range []files{{"a/one.ts": "import '../b/b'"}, {"a/one.ts": "", "a/two.ts": "import '../b/b'"}} {
		project.added(t, cache, change, conformance.Options{})
		project = project.with(change)
	}
	if found := project.added(t, cache, files{"b/b.ts": "import '../a/one'"}, conformance.Options{}).Findings; len(found) != 1 {
		t.Errorf("want the cycle, got %v", found)
	}
}

func TestAnOldSummaryIsNotTrusted(t *testing.T) {
	project, cache := ladder(300, 1), t.TempDir()
	project["e1/f0.ts"] = ""
	project.check(t, cache)
	project["e1/f0.ts"] = "import '../e2/f0'"
	if found := project.added(t, cache, files{"e2/f0.ts": "import '../e0/f0'"}, conformance.Options{Now: today.Add(time.Hour)}).Findings; len(found) != 1 {
		t.Errorf("want the cycle, got %v", found)
	}
}

func TestNoSummaryOutlastsACheckout(t *testing.T) {
	root, cache := t.TempDir(), t.TempDir()
	checkOut := func(f files) (*record.Record, *graph.Scanner) {
		for name, content := range f {
			name = filepath.Join(root, name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
				t.Fatal(err)
			}
		}
		rec, err := record.Load(tree.Disk(root))
		if err != nil {
			t.Fatal(err)
		}
		return rec, graph.NewScanner(rec.Tree, cache)
	}
	project := ladder(300, 1)
	project["e1/f0.ts"], project[".git/index"] = "", "one"
	rec, s := checkOut(project)
	if _, err := conformance.Check(t.Context(), rec, s, conformance.Options{Now: today}); err != nil {
		t.Fatal(err)
	}
	rec, s = checkOut(files{"e1/f0.ts": "import '../e2/f0'", ".git/index": "another"})
	report, err := conformance.Added(t.Context(), rec, s, map[string][]byte{"e2/f0.ts": []byte("import '../e0/f0'")}, conformance.Options{Now: today})
	if err != nil || len(report.Findings) != 1 {
		t.Errorf("want the cycle, got %v and %v", report, err)
	}
}

func BenchmarkCheck(b *testing.B) {
	for _, elements := range []int{200, 2000} {
		b.Run(fmt.Sprint(elements, " elements"), func(b *testing.B) {
			project := ladder(elements, 8)
			for r := range elements / 4 {
				project[".abumi/rules.yaml"] += fmt.Sprintf("  r%d: {transitive: %v, forbid: {from: [app.e%d, 'path:e%[3]d/*.ts'], to: [app.e%d, 'package:p%[1]d']}}\n",
					r, r%(elements/20) == 0, 4*r+3, 4*r)
			}
			rec, s := project.open(b, "")
			for b.Loop() {
				if _, err := conformance.Check(b.Context(), rec, s, conformance.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

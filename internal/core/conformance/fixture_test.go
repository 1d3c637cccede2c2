package conformance_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"abumi/internal/core/conformance"
	"abumi/internal/core/graph"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
)

var today = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

// files is a project, by path.
type files map[string]string

func (f files) with(changes files) files {
	next := maps.Clone(f)
	for p, content := range changes {
		if next[p] = content; content == deleted {
			delete(next, p)
		}
	}
	return next
}

// deleted is the content, in a change, of a file that goes.
const deleted = "(deleted)\n"

func (f files) open(t testing.TB, cacheDir string) (*record.Record, *graph.Scanner) {
	t.Helper()
	rec, err := record.Load(tree.Memory(f))
	if err != nil {
		t.Fatal(err)
	}
	return rec, graph.NewScanner(rec.Tree, cacheDir)
}

func (f files) check(t testing.TB, cacheDir string) *conformance.Report {
	t.Helper()
	rec, s := f.open(t, cacheDir)
	report, err := conformance.Check(t.Context(), rec, s, conformance.Options{Now: today})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func (f files) added(t testing.TB, cacheDir string, changes files, options conformance.Options) *conformance.Report {
	t.Helper()
	writes := map[string][]byte{}
	for p, content := range changes {
		if writes[p] = []byte(content); content == deleted {
			writes[p] = nil
		}
	}
	if options.Now.IsZero() {
		options.Now = today
	}
	rec, s := f.open(t, cacheDir)
	report, err := conformance.Added(t.Context(), rec, s, writes, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

var wantMark = regexp.MustCompile(`(?:#|//) want: (.*)`)

// wanted lists what the files expect: "want: RULE" or "want: KIND-OF-NOTICE" in a comment on the line, several with commas between.
func (f files) wanted() []string {
	var want []string
	for p, content := range f {
		for i, line := range strings.Split(content, "\n") {
			if m := wantMark.FindStringSubmatch(strings.TrimSpace(line)); m != nil {
				for name := range strings.SplitSeq(m[1], ", ") {
					want = append(want, fmt.Sprintf("%s:%d: %s", p, i+1, name))
				}
			}
		}
	}
	slices.Sort(want)
	return want
}

func reported(r *conformance.Report) []string {
	var got []string
	for _, f := range r.Findings {
		got = append(got, fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Rule))
	}
	for _, n := range r.Notices {
		got = append(got, fmt.Sprintf("%s:%d: %s", n.File, max(n.Line, 1), n.Kind))
	}
	slices.Sort(got)
	return got
}

// eachArchive runs a test on each archive that matches. A file named "CASE => PATH" belongs to a change.
func eachArchive(t *testing.T, pattern string, test func(t *testing.T, project files, changes map[string]files)) {
	names, _ := filepath.Glob(pattern)
	if len(names) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			project, changes := files{}, map[string]files{}
			for _, f := range archive.Files {
				if label, path, ok := strings.Cut(f.Name, " => "); !ok {
					project[f.Name] = string(f.Data)
				} else if changes[label] == nil {
					changes[label] = files{path: string(f.Data)}
				} else {
					changes[label][path] = string(f.Data)
				}
			}
			test(t, project, changes)
		})
	}
}

func TestCheck(t *testing.T) {
	eachArchive(t, "testdata/*.txtar", func(t *testing.T, project files, _ map[string]files) {
		windows := files{}
		for p, content := range project {
			windows[p] = "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n")
		}
		for _, saved := range []files{project, windows} {
			report := saved.check(t, "")
			if diff := cmp.Diff(project.wanted(), reported(report)); diff != "" {
				t.Fatalf("-want +got:\n%s\n%v\n%v", diff, report.Findings, report.Notices)
			}
			for _, f := range report.Findings {
				if f.Message == "" || f.Fix == "" {
					t.Errorf("a finding lacks its message or fix: %v", f)
				}
			}
		}
	})
}

// In a change's files only "want new:" counts, so that an old violation can keep its line as it was.
func TestAdded(t *testing.T) {
	eachArchive(t, "testdata/*.txtar", func(t *testing.T, project files, changes map[string]files) {
		for label, change := range changes {
			marked := files{}
			for p, content := range change {
				marked[p] = strings.NewReplacer("want:", "", "want new:", "want:").Replace(content)
			}
			for _, thorough := range []bool{false, true} {
				report := project.added(t, "", change, conformance.Options{Thorough: thorough, RefuseNewWaivers: true})
				if diff := cmp.Diff(marked.wanted(), reported(report)); diff != "" {
					t.Errorf("%s (thorough: %v): -want +got:\n%s\n%v\n%v", label, thorough, diff, report.Findings, report.Notices)
				}
			}
		}
	})
}

func TestDeletingARequiredFileIsAdded(t *testing.T) {
	project := files{".abumi/rules.yaml": "rules: {r: {require-file: [a.md, b.md]}}", "a.md": "", "c.md": ""}
	for file, want := range map[string]int{"a.md": 1, "c.md": 0} {
		if found := project.added(t, "", files{file: deleted}, conformance.Options{}).Findings; len(found) != want {
			t.Errorf("deleting %s adds %v", file, found)
		}
	}
}

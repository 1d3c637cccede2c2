package report_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"abumi/internal/base/golden"
	"abumi/internal/core/conformance"
	"abumi/internal/core/conformance/report"
	"abumi/internal/core/graph"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
)

// awkward checks a project whose names and lines hold what each format would take for its own syntax.
func awkward(t *testing.T, padding string) *conformance.Report {
	t.Helper()
	rec, err := record.Load(tree.Memory(map[string]string{
		".abumi/rules.yaml":    "rules:\n  no-cycles: {severity: low, acyclic: {files: 'path:**'}}\n  no-pg: {fix: '100% ``` [a](b)', ban: pg}\n",
		"a, b%\n::error::x.ts": padding + "import 'pg' // \x1b[2J\nimport 'pg'\nimport './gone'\n",
		"c.ts":                 "import './d'\n",
		"d.ts":                 "import './c'\n",
	}))
	if err != nil {
		t.Fatal(err)
	}
	r, err := conformance.Check(t.Context(), rec, graph.NewScanner(rec.Tree, ""), conformance.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestFormats(t *testing.T) {
	r := awkward(t, "")
	var plain, github bytes.Buffer
	sarif, sarifErr := json.MarshalIndent(report.SARIF(r, "sub/", "1.0.0"), "", "  ")
	gitlab, gitlabErr := json.MarshalIndent(report.GitLab(r, "sub/"), "", "  ")
	if err := errors.Join(sarifErr, gitlabErr, report.Text(&plain, r, false), report.GitHub(&github, r, "sub/")); err != nil {
		t.Fatal(err)
	}
	for name, got := range map[string][]byte{
		"text.txt": plain.Bytes(), "github.txt": github.Bytes(), "markdown.txt": []byte(report.Markdown(r)), "sarif.json": sarif, "gitlab.json": gitlab,
	} {
		if bytes.Contains(got, []byte("\x1b")) || bytes.Contains(got, []byte("\n::error::x")) {
			t.Errorf("%s lets the repository's text out of its place:\n%s", name, got)
		}
		golden.Check(t, "testdata/"+name, got)
	}
}

func TestFingerprintsAreUniqueAndSurviveMovedLines(t *testing.T) {
	fingerprints := func(padding string) string {
		var issues []struct{ Fingerprint string }
		data, _ := json.Marshal(report.GitLab(awkward(t, padding), ""))
		if err := json.Unmarshal(data, &issues); err != nil {
			t.Fatal(err)
		}
		all := ""
		for _, issue := range issues {
			if strings.Contains(all, issue.Fingerprint) {
				t.Errorf("%q comes twice", issue.Fingerprint)
			}
			all += issue.Fingerprint + " "
		}
		return all
	}
	if before, after := fingerprints(""), fingerprints("\n\n"); before != after {
		t.Errorf("%s became %s", before, after)
	}
}

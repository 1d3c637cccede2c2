package conformance_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"abumi/internal/base/golden"
	"abumi/internal/core/rule"
)

const rulePages = "../../../docs/rules/"

var (
	exampleFile   = regexp.MustCompile("(?s)```\\w+\n((?:#|//) (\\S+)\n.*?)```")
	exampleRules  = regexp.MustCompile("(?s)```yaml\n(rules:\n.*?)```")
	exampleOutput = regexp.MustCompile("(?s)\\$ abumi check\n.*?```")
)

// examples returns the code blocks that start with a comment naming their file.
func examples(markdown string) files {
	f := files{}
	for _, m := range exampleFile.FindAllStringSubmatch(markdown, -1) {
		f[m[2]] = m[1]
	}
	return f
}

func readPage(t *testing.T, name string) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(rulePages, name+".md"))
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// Each kind has a page whose bad example gives the findings that it shows, and whose good one gives none.
func TestRulePages(t *testing.T) {
	index := readPage(t, "README")
	project := examples(index)
	for _, folder := range []string{"web", "service", "store", "features/cart", "features/search"} {
		project[folder+"/index.ts"] = ""
	}
	for _, kind := range rule.Kinds() {
		t.Run(kind, func(t *testing.T) {
			if !strings.Contains(index, "]("+kind+".md)") {
				t.Error("the index does not link to the page")
			}
			page := readPage(t, kind)
			intro, rest, _ := strings.Cut(page, "## Bad")
			bad, good, _ := strings.Cut(rest, "## Good")
			ruled := project.with(examples(intro))
			if rec, _ := ruled.open(t, ""); len(rec.Rules) != 1 || rec.Rules[0].Kind != kind {
				t.Fatal("the page must start with one rule of its kind")
			}
			if report := ruled.with(examples(good)).check(t, ""); len(report.Findings)+len(report.Notices) > 0 {
				t.Errorf("the good example gives %v %v", report.Findings, report.Notices)
			}
			output := ""
			for _, f := range ruled.with(examples(bad)).check(t, "").Findings {
				output += f.String() + "\n"
			}
			if output == "" {
				t.Error("the bad example gives no finding")
			}
			golden.Check(t, filepath.Join(rulePages, kind+".md"), []byte(exampleOutput.ReplaceAllLiteralString(page, "$ abumi check\n"+output+"```")))
			for _, m := range exampleRules.FindAllStringSubmatch(index+page, -1) {
				project.with(files{rule.File: m[1]}).open(t, "")
			}
		})
	}
}

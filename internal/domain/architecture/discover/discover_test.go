package discover_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"abumi/internal/base/diag"
	"abumi/internal/base/golden"
	"abumi/internal/core/conformance"
	"abumi/internal/core/model"
	"abumi/internal/core/relation"
	"abumi/internal/core/rule"
	"abumi/internal/domain/architecture/discover"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/projecttest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// open returns a project in a folder of a fixed name, since that may name the system.
func open(t *testing.T, archive string) (*projecttest.Fixture, *project.Project) {
	t.Helper()
	f := projecttest.New(t, inProject(archive))
	return f, must(f.Host.OpenAt(filepath.Join(f.Root, "project")))
}

func inProject(archive string) string {
	return strings.ReplaceAll("\n"+archive, "\n-- ", "\n-- project/")
}

// initTrue runs Init and checks what must hold of every new record.
func initTrue(t *testing.T, p *project.Project) *model.Model {
	t.Helper()
	must(discover.Init(t.Context(), p))
	p = p.Reopen()
	rec := must(p.RequireRecord())
	relations := relation.Of(rec.Model, must(p.Graph(t.Context())))
	for _, file := range relations.Files(nil) {
		t.Errorf("%s has no owner", file.Path)
	}
	for _, r := range relations.All() {
		if len(r.Imports) > 0 && !rule.Declares(r.From, r.To) {
			t.Errorf("%s uses %s undeclared", r.From.ID, r.To.ID)
		}
	}
	if report := must(conformance.Check(t.Context(), rec, p.Scanner(), conformance.Options{})); len(report.Findings)+len(report.Notices) > 0 {
		t.Errorf("check says %v %v", report.Findings, report.Notices)
	}
	return rec.Model
}

func TestEachLanguage(t *testing.T) {
	for _, file := range must(filepath.Glob("testdata/*.txtar")) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			_, p := open(t, string(must(os.ReadFile(file))))
			derived := must(discover.Derive(t.Context(), p))
			golden.Check(t, strings.TrimSuffix(file, "txtar")+"golden", fmt.Appendf(nil, "exclude: %v\n%s%s", derived.Exclude, derived.Model, derived.Rules))
			initTrue(t, p)
		})
	}
}

func TestAFlatPackageStaysReadable(t *testing.T) {
	var archive strings.Builder
	for i := range 300 {
		fmt.Fprintf(&archive, "-- src/%sPart%d.ts --\nexport {}\n", []string{"Fiber", "Stream", fmt.Sprint("lone", i)}[i%3], i)
	}
	_, p := open(t, archive.String())
	want := []string{"project", "project.lib", "project.lib.Fiber", "project.lib.Stream", "project.lib.core"}
	if got := model.IDs(initTrue(t, p).Elements()); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestOwners(t *testing.T) {
	var flat strings.Builder
	for i := range 50 {
		fmt.Fprintf(&flat, "-- src/lone%d.ts --\n", i)
	}
	for _, name := range []string{"Task", "TaskPool", "TaskQueue", "Tasker", "RedTree", "RedTreeNode", "RedTreePath", "Redo"} {
		fmt.Fprintf(&flat, "-- src/%s.ts --\n", name)
	}
	for archive, owners := range map[string]map[string]string{
		flat.String(): {"src/TaskPool.ts": "Task", "src/Tasker.ts": "core", "src/RedTreeLeaf.ts": "RedTree", "src/Redo.ts": "core"},
		"-- go.mod --\nmodule m\n-- internal/src/a.go --\npackage src\n-- internal/obj/a.go --\npackage obj\n": {"internal/src/a.go": "src"},
	} {
		_, p := open(t, archive)
		m := initTrue(t, p)
		for file, want := range owners {
			if got := m.OwnerOf(file).Key; got != want {
				t.Errorf("%s is of %s, want %s", file, got, want)
			}
		}
	}
}

func TestTangledCodeStillGetsARule(t *testing.T) {
	_, p := open(t, "-- a/a.py --\nimport b.b\n-- b/b.py --\nimport a.a\n-- web/web.py --\nimport a.a, b.b\n")
	if got := must(discover.Derive(t.Context(), p)).RuleNames; !slices.Equal(got, []string{"web-stays-on-top"}) {
		t.Errorf("got %v", got)
	}
	initTrue(t, p)
}

// randomFiles returns TypeScript files that import each other, in folders with names that mean something to discovery.
func randomFiles(random *rand.Rand, prefix string, n int) string {
	names := []string{"src", "internal", "packages", "tests", "examples", "a", "A", "b.c", "{x}", "core", "static", "日本", "_"}
	var archive strings.Builder
	var files []string
	for i := range n {
		dir := ""
		for range random.IntN(4) {
			dir += names[random.IntN(len(names))] + "/"
		}
		if random.IntN(8) == 0 {
			fmt.Fprintf(&archive, "-- %spackage.json --\n{\"name\": \"%s%d\"}\n", dir, prefix, i)
		}
		files = append(files, fmt.Sprintf("%s%s%d.ts", dir, prefix, i))
		fmt.Fprintf(&archive, "-- %s --\nimport \"./%s%s\"\n", files[i], strings.Repeat("../", strings.Count(dir, "/")), files[random.IntN(len(files))])
	}
	return archive.String()
}

func TestAnyLayoutGivesATrueRecordAndProposalsKeepItSo(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			f, p := open(t, randomFiles(random, "old", 1+random.IntN(60)))
			if again := must(discover.Derive(t.Context(), p.Reopen())); string(again.Model) != string(must(discover.Derive(t.Context(), p)).Model) {
				t.Error("two runs differ")
			}
			m := initTrue(t, p)
			f.Write(inProject(randomFiles(random, "new", 30)))
			p = p.Reopen()
			files := must(p.Graph(t.Context())).Files
			was := map[string]*model.Element{}
			for _, file := range files {
				was[file.Path] = m.OwnerOf(file.Path)
			}
			m = accept(t, m, must(discover.Propose(t.Context(), p, m)))
			for _, file := range files {
				if is := m.OwnerOf(file.Path); is == nil || was[file.Path] != nil && is != was[file.Path] {
					t.Errorf("%s was of %v and is of %v", file.Path, was[file.Path], is)
				}
			}
		})
	}
}

func accept(t *testing.T, m *model.Model, proposals []discover.Proposal) *model.Model {
	t.Helper()
	for _, proposal := range proposals {
		if parent := m.ByID(proposal.Parent); proposal.Element != nil {
			parent.Children = append(parent.Children, proposal.Element)
		} else {
			parent.Code = append(parent.Code, proposal.Code...)
		}
	}
	var mistakes diag.List
	if m = model.New(m.Roots(), &mistakes); len(mistakes) > 0 {
		t.Fatal(mistakes)
	}
	return m
}

func TestProposeFitsAWrittenModel(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop+"-- billing/bill.go --\n// Package billing sends bills.\npackage billing\n")
	p := f.Open()
	got := must(discover.Propose(t.Context(), p, must(p.Record()).Model))
	if len(got) != 1 || got[0].Parent != "shop" || got[0].Element.Key != "billing" || got[0].Element.Kind != model.Container || got[0].Element.Description != "Sends bills" {
		t.Errorf("got %+v", got)
	}
}

func TestAFailedInitLeavesNothing(t *testing.T) {
	_, p := open(t, "-- a.py --\nimport os\n-- .abumi/schema --\nin the way\n")
	if _, err := discover.Init(t.Context(), p); err == nil {
		t.Fatal("no error")
	}
	if left := p.Reopen().Tree.List(".abumi"); len(left) != 1 {
		t.Errorf("left %v", left)
	}
}

func TestAServerThatEmbedsItsWebAppIsTwoApps(t *testing.T) {
	_, p := open(t, `-- go.mod --
module example.com/push
-- app.go --
package main
import _ "example.com/push/ui"
func main() {}
-- model/model.go --
package model
-- ui/serve.go --
package ui
import (
	_ "example.com/push/model"
	_ "github.com/gin-gonic/gin"
)
-- ui/package.json --
{"name": "ui"}
-- ui/index.html --
-- ui/src/index.tsx --
import "react"
-- ui/src/page.tsx --
import "react"
`)
	var got []string
	for _, c := range initTrue(t, p).ByID("push").Children {
		got = append(got, fmt.Sprint(c.Key, c.Tags, c.Technology))
	}
	if want := []string{"app[app]Go", "ui[app]TypeScript, React"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

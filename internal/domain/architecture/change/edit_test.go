package change_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"abumi/internal/base/fault"
	"abumi/internal/base/golden"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/project/projecttest"
)

const handWritten = `
-- .abumi/model.yaml --
# The shop.
elements:
    shop:
        elements:
            # Faces the public.
            web:
                description: 'Pages'   # keep it short
                code: web/**
                uses:
                - store  # reads only
                - to: shop.legacy.jobs
                  description: Starts them

            legacy:
                code: [legacy/**]

            store: {code: [store/**]}
-- .abumi/model/legacy.yaml --
within: shop.legacy
elements:
  # Runs at night.
  jobs:
    code: [legacy/jobs/**] # cron
    uses: [shop.store]
  mail: {code: [legacy/mail/**]}
-- .abumi/rules.yaml --
rules:
  # Agreed in spring.
  layering:
    severity: low # for now
    layers: [web, store]

  quiet:
    forbid: {from: [shop.store, "not:shop.web"], to: shop.web}
-- docs/adr/0001-use-files.md --
---
status: "accepted"
---
# Use files

We keep accepted orders in files.
-- docs/adr/0002-use-cron.md --
# 2. Use cron

## Decision

Cron starts the jobs.
`

func TestEdits(t *testing.T) {
	for name, operations := range map[string]string{
		"add": `[{"op": "add_element", "element": "legacy.store", "name": "Old: store", "code": ["legacy/store/**"]},
			{"op": "add_element", "element": "bank", "kind": "system"},
			{"op": "add_use", "element": "web", "to": "bank", "technology": "HTTP"},
			{"op": "add_use", "element": "mail", "to": "shop.legacy.store"},
			{"op": "add_code", "element": "web", "code": ["*.html"]}]`,
		"change": `[{"op": "change_element", "element": "web", "description": "Pages and forms", "owners": ["@shop/web"]},
			{"op": "change_element", "element": "store", "technology": "SQL, mostly", "unset": ["code"]},
			{"op": "remove_use", "element": "web", "to": "store"}, {"op": "remove_code", "element": "mail", "code": ["legacy/mail/**"]}]`,
		"move": `[{"op": "add_rule", "rule": "new", "description": "web", "definition": "forbid: {from: web, to: shop.legacy.*}"},
			{"op": "move_element", "element": "jobs", "to": "shop.store.jobs"}, {"op": "move_element", "element": "web", "to": "shop.site"},
			{"op": "move_element", "element": "legacy", "to": "attic"}]`,
		"remove": `[{"op": "remove_element", "element": "legacy"}]`,
		"rules": `[{"op": "change_rule", "rule": "layering", "severity": "high", "definition": "first: true\nlayers: [web, legacy, store]"},
			{"op": "change_rule", "rule": "quiet", "definition": "acyclic: {within: shop}"},
			{"op": "add_rule", "rule": "known", "decision": "ADR-1", "definition": "  declared:\n    within: shop"}]`,
		"decisions": `[{"op": "add_decision", "title": "Use a database", "text": "Orders go in SQL.", "elements": ["store"]},
			{"op": "set_decision_status", "decision": "ADR-1", "status": "superseded", "to": "ADR-3"},
			{"op": "set_decision_status", "decision": "2", "status": "deprecated"}, {"op": "remove_rule", "rule": "layering"}]`,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, handWritten)
			if err := f.approve(f.propose(operations), ""); err != nil {
				t.Fatal(err)
			}
			f.Git("add", "--all")
			var hunks strings.Builder
			for line := range strings.Lines(f.Git("diff", "--cached", "--unified=1") + "\n") {
				if !strings.HasPrefix(line, "index ") && !strings.HasPrefix(line, "diff ") {
					hunks.WriteString(line)
				}
			}
			golden.Check(t, "testdata/"+name+".diff", []byte(hunks.String()))
		})
	}
}

func TestFilesStayAsTheyWereSaved(t *testing.T) {
	saved := func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") }
	plain, windows := newFixture(t, handWritten), newFixture(t, handWritten)
	files := []string{model.File, "docs/adr/0001-use-files.md"}
	for _, file := range files {
		if err := os.WriteFile(filepath.Join(windows.Root, file), []byte(saved(plain.read(file))), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, f := range []fixture{plain, windows} {
		id := f.propose(`[{"op": "add_element", "element": "web.forms", "code": ["web/forms/**"]}, {"op": "set_decision_status", "decision": "1", "status": "deprecated"}]`)
		if err := f.approve(id, ""); err != nil {
			t.Fatal(err)
		}
	}
	for _, file := range files {
		if diff := cmp.Diff(saved(plain.read(file)), windows.read(file)); diff != "" {
			t.Errorf("%s: %s", file, diff)
		}
	}
}

func TestBadOperationsNameTheWayOut(t *testing.T) {
	f := newFixture(t, projecttest.Shop)
	for operations, want := range map[string]string{
		`[]`: "nothing to propose",
		`[{"op": "add_use", "element": "store"}]`:                                              `"to" is missing`,
		`[{"op": "remove_rule", "rule": "a", "code": ["b"]}]`:                                  `"code" has no place here`,
		`[{"op": "add_use", "element": "service", "to": "store"}]`:                             "says this already",
		`[{"op": "add_use", "element": "gateway", "to": "handlers"}]`:                          "needs no use",
		`[{"op": "add_element", "element": "shop.store"}]`:                                     "has shop.store already",
		`[{"op": "add_element", "element": "shop.a b"}]`:                                       `write "a-b"`,
		`[{"op": "add_element", "element": "shop.a", "code": ["../x/**"]}]`:                    "from the project's root",
		`[{"op": "move_element", "element": "gateway", "to": "shop.gateway.handlers.in"}]`:     "into itself",
		`[{"op": "add_rule", "rule": "a", "definition": "forbid: {form: store, to: shop}"}]`:   `did you mean "from"`,
		`[{"op": "add_rule", "rule": "a", "definition": "x: &x [*x]"}]`:                        "without aliases",
		`[{"op": "set_decision_status", "decision": "../../README.md", "status": "rejected"}]`: "no decision",
	} {
		if _, err := f.try(operations); fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", operations, err, want)
		}
	}
}

// sketch is a model as plain data: the sorted targets of each element's uses, by id.
type sketch map[string][]string

func sketchOf(m *model.Model) sketch {
	s := sketch{}
	for _, e := range m.Elements() {
		s[e.ID] = []string{}
		for _, use := range e.Uses {
			s[e.ID] = append(s[e.ID], use.To)
		}
		slices.Sort(s[e.ID])
	}
	return s
}

// rename gives an element, and those inside it, another id. With "" they go.
func (s sketch) rename(from, to string) sketch {
	renamed := func(id string) (string, bool) {
		if model.Within(id, from) {
			return to + id[len(from):], to != ""
		}
		return id, true
	}
	next := sketch{}
	for id, uses := range s {
		if id, stays := renamed(id); stays {
			next[id] = []string{}
			for _, use := range uses {
				if use, stays := renamed(use); stays {
					next[id] = append(next[id], use)
				}
			}
			slices.Sort(next[id])
		}
	}
	return next
}

func TestRandomOperationsDoWhatTheySay(t *testing.T) {
	files := map[string][]byte{}
	for _, file := range txtar.Parse([]byte(handWritten)).Files[:2] {
		files[file.Name] = file.Data
	}
	rec, err := record.Load(tree.Overlay(tree.Disk(t.TempDir()), files))
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(300) {
		random, want := rand.New(rand.NewPCG(seed, 2)), sketchOf(rec.Model)
		var operations []change.Operation
		for len(operations) < 6 {
			var ids []string
			for id := range want {
				ids = append(ids, id)
			}
			slices.Sort(ids)
			a, b := ids[random.IntN(len(ids))], ids[random.IntN(len(ids))]
			fresh := b + "." + []string{"store", "jobs", fmt.Sprint("n", len(operations))}[random.IntN(3)]
			o := change.Operation{Element: a}
			switch action := random.IntN(5); {
			case action == 0 && want[fresh] == nil:
				o.Op, o.Element, want[fresh] = change.AddElement, fresh, []string{}
			case action == 1 && want[fresh] == nil && !model.Within(b, a):
				o.Op, o.To, want = change.MoveElement, fresh, want.rename(a, fresh)
			case action == 2 && a != "shop":
				o.Op, want = change.RemoveElement, want.rename(a, "")
			case action == 3 && !model.Overlap(a, b) && !slices.Contains(want[a], b):
				o.Op, o.To, want[a] = change.AddUse, b, slices.Sorted(slices.Values(append(want[a], b)))
			case action == 4 && len(want[a]) > 0:
				o.Op, o.To, want[a] = change.RemoveUse, want[a][0], want[a][1:]
			default:
				continue
			}
			operations = append(operations, o)
		}
		listed, _ := json.Marshal(operations)
		after, err := change.Apply(rec, operations)
		if err != nil {
			t.Fatalf("%s: %v", listed, err)
		}
		if diff := cmp.Diff(want, sketchOf(after.Model)); diff != "" {
			t.Fatalf("%s: %s", listed, diff)
		}
	}
}

package model

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/core/tree"
)

const shop = `elements:
  shop:
    kind: system
    code: ["**"]
    elements:
      gateway:
        name: ApiGateway
        description: "Says: \"no\"\nand 日本語"
        owners: "@shop/platform"
        code: [api/**]
        elements:
          handlers:
            code: [api/handlers/**]
            uses: [service, {to: shop.store, description: Reads, technology: SQL}]
      service: {code: [service/**], elements: {handlers: {}}}
      store: {code: [store/**, "api/**/*.sql"]}
`

func load(t *testing.T, files map[string]string) *Model {
	t.Helper()
	var mistakes diag.List
	m := Load(tree.Memory(files), &mistakes)
	if err := mistakes.Err(); err != nil {
		t.Fatal(err)
	}
	return m
}

func same(t *testing.T, want, got *Model) {
	t.Helper()
	if diff := cmp.Diff(want.Roots(), got.Roots(), cmpopts.IgnoreTypes(diag.Place{}), cmpopts.IgnoreFields(Element{}, "Parent"), cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func TestOwnerOf(t *testing.T) {
	m := load(t, map[string]string{File: shop})
	for file, want := range map[string]string{
		"README.md": "shop", "api/main.go": "shop.gateway", "api/q.sql": "shop.store", "api/handlers/q.sql": "shop.gateway.handlers",
	} {
		if got := m.OwnerOf(file).ID; got != want {
			t.Errorf("%s belongs to %s, want %s", file, got, want)
		}
	}
}

func TestFind(t *testing.T) {
	m := load(t, map[string]string{File: shop})
	for ref, want := range map[string]string{"apigateway": "shop.gateway", "store": "shop.store", "service.handlers": "shop.service.handlers"} {
		if e, err := m.Find(ref); err != nil || e.ID != want {
			t.Errorf("%q gave %v, %v", ref, e, err)
		}
	}
	if _, err := m.Find("handlers"); fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), "shop.service.handlers") {
		t.Errorf("an ambiguous name gave %v", err)
	}
	if _, err := m.Find("servce"); fault.KindOf(err) != fault.NotFound || !strings.Contains(err.Error(), `did you mean "shop.service"`) {
		t.Errorf("a slip gave %v", err)
	}
}

func TestReadsTheSameHoweverSaved(t *testing.T) {
	clean := load(t, map[string]string{File: shop})
	written, err := Format(clean.Roots())
	if err != nil {
		t.Fatal(err)
	}
	head, store, _ := strings.Cut(shop, "      store:")
	for name, files := range map[string]map[string]string{
		"written":      {File: string(written)},
		"BOM and CRLF": {File: "\uFEFF" + strings.ReplaceAll(shop, "\n", "\r\n")},
		"letter case":  {File: strings.ReplaceAll(shop, "kind: system", "Kind: System")},
		"markers":      {File: "---\n" + shop + "---\n"},
		"merge key":    {File: strings.ReplaceAll(shop, "kind: system", "<<: {kind: system, code: x}")},
		"split":        {File: head, Folder + "/data/store.yml": "within: shop\nelements:\n  store:" + store},
	} {
		t.Run(name, func(t *testing.T) { same(t, clean, load(t, files)) })
	}
}

func TestMistakes(t *testing.T) {
	for content, want := range map[string]string{
		"elements:\n  a:\n    kind: systen\n    cod: x\n    uses: [b, {description: d}]\n  a: {}\n  c.d: {code: ../x}\n": `
3:11: kind cannot be "systen" | did you mean "system"?
4:5: unknown key "cod" in a | did you mean "code"?
5:12: no element is called "b"
5:15: uses has no "to"
6:3: "a" is already given on line 2
7:3: "c.d" cannot be part of an id
7:3: code "../x" of c.d: the pattern leaves the project`,
		"elements:\n  a:\u00a0{}\n":                      "\n2: a no-break or full-width space",
		"elements:\n\u3000a: {}\n":                       "\n2: a no-break or full-width space",
		"```yaml\nelements: {}\n```\n":                   "\n1: this is a Markdown fence",
		"elements:\n  - a\n":                             "\n2:3: elements takes names",
		"elements:\n  a:\n    owners: [@x]\n":            "\n3: not valid YAML | in quotes",
		"elements:\n\ta: {}\n":                           "\n2: not valid YAML | not tabs",
		"Our model\nelements:\n  a: {}\n":                "\n2: not valid YAML | start a title",
		"elements:\n<<<<<<< HEAD\n  a: {}\n":             "\n2: a merge conflict",
		"elements:\n  a: {name: \x93\xfa}\n":             "\n2: the file is not UTF-8",
		"elements: {}\n---\nelements: {}\n":              "\n2: a second document",
		"elements: &all\n  a: {elements: *all}\n":        "\n2:3: the file nests deeper",
		"within: nowhere\nelements:\n  a: {name: [x]}\n": "\n1:9: no element has the id\n3:13: name takes one value",
	} {
		var mistakes diag.List
		Load(tree.Memory(map[string]string{File: content}), &mistakes)
		got, _ := mistakes.Err().(diag.List) //nolint:errorlint // Err returns the list itself
		lines := strings.Split(want, "\n")[1:]
		if len(got) != len(lines) {
			t.Errorf("%q gave\n%v", content, got)
			continue
		}
		for i, line := range lines {
			start, fix, _ := strings.Cut(line, " | ")
			if !strings.HasPrefix(got[i].String(), File+":"+start) || got[i].Fix == "" || !strings.Contains(got[i].Fix, fix) {
				t.Errorf("got  %s\nwant %s", got[i], line)
			}
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(shop)
	f.Add("a: &a [*a]\nelements: {<<: *a}")
	f.Fuzz(func(t *testing.T, content string) {
		var mistakes diag.List
		if m := Load(tree.Memory(map[string]string{File: content}), &mistakes); m == nil && len(mistakes) == 0 {
			t.Error("no model and no mistake")
		}
	})
}

package rule_test

import (
	"slices"
	"strings"
	"testing"

	"abumi/internal/base/diag"
	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/rule"
	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

const shop = `
elements:
  shop:
    code: "**"
    elements:
      gateway:
        code: api/**
        tags: public
        elements:
          handlers: {code: api/handlers/**, uses: service}
      service: {code: service/**, uses: store}
      store: {code: store/**}
`

func load(rules string) (rule.Set, *model.Model, diag.List) {
	var mistakes diag.List
	t := tree.Memory(map[string]string{model.File: shop, rule.File: "rules:\n" + rules})
	m := model.Load(t, &mistakes)
	return rule.Load(t, m, &mistakes), m, mistakes
}

func loadOne(t *testing.T, body string) (*rule.Rule, *model.Model) {
	t.Helper()
	rules, m, mistakes := load("  r: {" + body + "}")
	if len(rules) != 1 {
		t.Fatalf("%s: %v", body, mistakes)
	}
	return rules[0], m
}

func TestEachMistakeIsSaidOnce(t *testing.T) {
	for body, want := range map[string]string{
		`forbid: {from: handlers, to: shop.stoer}`:       `did you mean "shop.store"?`,
		`forbid: {from: handlers, to: "tag:pubilc"}`:     `did you mean "public"?`,
		`forbid: {from: handlers, to: shop.store.*}`:     "matches no element",
		`forbid: {from: handlers, to: database/sql}`:     "package:database/sql",
		`forbid: {from: handlers, to: "pakage:os"}`:      `did you mean "package:"?`,
		`forbid: {from: handlers, to: "path:../x"}`:      "leaves the project",
		`forbid: {from: handlers, to: "path:"}`:          "a selector is empty",
		`forbid: {from: handlers, to: []}`:               "is an empty list",
		`forbid: {from: handlers}`:                       `has no "to"`,
		`forbid: {from: "package:os", to: store}`:        "outside the project",
		`forbids: {from: handlers, to: store}`:           `did you mean "forbid"?`,
		`severity: high`:                                 "demands nothing",
		`severity: error, ban: os`:                       `severity cannot be "error"`,
		`ban: os, declared: {}`:                          "make it two rules",
		`ban: os, transitive: true`:                      "cannot be transitive",
		`layers: [store]`:                                "fewer than two layers",
		`layers: [shop.*, store]`:                        "is in layers 1 and 2",
		`independent: shop`:                              "shop.*",
		`independent: "path:api"`:                        "nothing to compare it with",
		`acyclic: {}`:                                    "exactly one of",
		`forbid-pattern: 'a(?=b)'`:                       "no look-around",
		`forbid-pattern: 'x*'`:                           "matches empty text",
		`forbid-pattern: "\bprint"`:                      "single quotes",
		`naming: {files: snakcase}`:                      `did you mean "snake_case"?`,
		`naming: {in: store}`:                            "says nothing of any name",
		`require-file: $key.md`:                          "stands for nothing",
		`model: {require: owners, within: "path:store"}`: "about elements",
	} {
		rules, _, mistakes := load("  r: {" + body + "}\n  sound: {ban: os}")
		if len(mistakes) != 1 || !strings.Contains(mistakes.Error(), want) || mistakes[0].Line != 2 {
			t.Errorf("%s: want one mistake on line 2 with %q, got:\n%v", body, want, mistakes)
		}
		if !slices.Equal(rules.Names(), []string{"sound"}) {
			t.Errorf("%s: loaded %v", body, rules.Names())
		}
	}
}

func TestStatementAndWhomItBinds(t *testing.T) {
	for _, c := range []struct{ body, statement, binds string }{
		{`forbid: {from: handlers, to: [store, "package:os"]}`, "shop.gateway.handlers may not import shop.store or package:os", "shop gateway handlers"},
		{`ignore: tests, transitive: true, forbid: {from: "path:service/x/**", to: store}`,
			"path:service/x/** may not import shop.store, directly or through other files (leaving out tests)", "shop service"},
		{`allow: {from: "tag:public", to: []}`, "tag:public may import nothing else of the project", "shop gateway handlers"},
		{`layers: [gateway, [service, store]]`, "no layer may import one before it: shop.gateway > shop.service and shop.store", "shop gateway handlers service store"},
		{`ban: {packages: os, in: [shop, not:gateway]}`, "shop (but not shop.gateway) may not import or depend on os", "shop service store"},
		{`interface: {of: store, through: []}`, "nothing outside may import shop.store", "shop service store"},
		{`naming: {in: "path:store/*.go", types: PascalCase}`, "in path:store/*.go, type names must be in PascalCase", "shop store"},
		{`model: {kind: container, require: owners}`, "each container must have owners in the model", ""},
	} {
		r, m := loadOne(t, c.body)
		var bound []string
		for _, e := range m.Elements() {
			if r.Binds(e) {
				bound = append(bound, e.Key)
			}
		}
		if got := strings.Join(bound, " "); r.Statement() != c.statement || got != c.binds {
			t.Errorf("%s:\nsays %q\nbinds %q", c.body, r.Statement(), got)
		}
	}
}

func TestPackagesMatchByWholeSegments(t *testing.T) {
	for _, c := range []struct {
		language, selector string
		declared           bool
		yes, no            string
	}{
		{"go", "math/rand", false, "math/rand/v2", "math/random"},
		{"go", "gopkg.in/yaml", false, "gopkg.in/yaml", "gopkg.in/yaml.v3"},
		{"go", "stdlib", false, "go/ast", "go.opentelemetry.io/otel"},
		{"typescript", "fs", false, "node:fs/promises", "fs-extra"},
		{"typescript", "lodash", false, "lodash/fp", "lodash.get"},
		{"typescript", "@aws-sdk/client-*", false, "@aws-sdk/client-s3/dist", "@aws-sdk/util"},
		{"python", "django.db", false, "django.db.models", "django"},
		{"python", "stdlib", false, "os.path", "oslo"},
		{"python", "zope.interface", true, "Zope_Interface", "zope"},
		{"rust", "tokio-util", false, "tokio_util::codec", "tokio"},
		{"java", "java.sql", false, "java.sql.Connection", "java.sqlx"},
		{"java", "org.apache.*", false, "org.apache.commons", "org.apachex.y"},
		{"java", "org.slf4j", true, "org.slf4j:slf4j-api", "org.slf4jx:a"},
		{"java", "log4j-core", true, "org.apache.logging.log4j:log4j-core", "a:log4j-core-test"},
		{"csharp", "Newtonsoft.Json", true, "newtonsoft.json.bson", "Newtonsoft"},
	} {
		r, _ := loadOne(t, `ban: "`+c.selector+`"`)
		language := graph.Languages()[slices.IndexFunc(graph.Languages(), func(l *scan.Language) bool { return l.Name == c.language })]
		for name, want := range map[string]bool{c.yes: true, c.no: false} {
			if got := r.Selectors[0].MatchesPackage(&rule.Node{Package: name, Language: language, Declared: c.declared}); got != want {
				t.Errorf("%s: package:%s matches %s: %v", c.language, c.selector, name, got)
			}
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, body := range []string{
		`layers: [[shop.**, not:store], "path:a/*/**"]`, `acyclic: {among: shop.*}, except: {from: store, to: "package:a"}`,
		`naming: {files: '^a'}`, `require-pattern: 'a|(b)+'`, `require-file: {for: shop.*, file: /$key}`, `interface: {of: store, through: []}`,
	} {
		f.Add("  r: {" + body + "}")
	}
	f.Fuzz(func(t *testing.T, written string) {
		rules, m, _ := load(written)
		for _, r := range rules {
			if r.Binds(m.Roots()[0]); strings.ContainsAny(r.Statement(), "\r\n") {
				t.Errorf("the statement %q is not one line", r.Statement())
			}
		}
	})
}

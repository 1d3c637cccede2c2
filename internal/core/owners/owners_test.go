package owners

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/core/model"
	"abumi/internal/core/tree"
)

const gitHubFile = `# the default
*            @all
*.js         @js # not @this
/build/logs/ @logs
docs/*       docs@example.com
apps/        @apps
/apps/free
a/b.md       @anchored
**/tmp       @tmp
/app/[id]/   @routes
/設計/       @ja
/with\ space @space
/lib/**      @lib @LIB
/broken      @ok nobody
!*.js        @negated
`

const gitLabFile = `* @all
!pom.xml
pom.xml @late
a/b.md @deep # and @comment
/plain @plain
\#hash @hash

[Docs][2] @docs
docs/
docs/api.md @group/sub/api
!/docs/generated/

^[Optional Go] @@maintainer
*.go

[docs]
docs/guide.md @guide
`

func TestOf(t *testing.T) {
	for _, dialect := range []struct {
		file, content string
		want          map[string]string
	}{
		{".github/CODEOWNERS", gitHubFile, map[string]string{
			"x.go": "@all", "src/x.js": "@js", "X.JS": "@all", "build/logs/a/b": "@logs", "x/build/logs/a": "@all",
			"docs/a.md": "docs@example.com", "docs/deep/a.md": "@all", "x/apps/y/z": "@apps", "apps": "@all", "apps/free/x": "",
			"a/b.md": "@anchored", "x/a/b.md": "@all", "x/tmp/y": "@tmp", "app/[id]/page.tsx": "@routes", "app/i/page.tsx": "@all",
			"設計/図.md": "@ja", "with space/x": "@space", "lib/a/b": "@lib", "broken": "@all",
		}},
		{"CODEOWNERS", gitLabFile, map[string]string{
			"x": "@all", "sub/pom.xml": "", "x/a/b.md": "@deep @comment", "plain": "@plain", "plain/x": "@all", "#hash": "@hash",
			"x/docs/a.md": "@all @docs", "docs/api.md": "@all @group/sub/api", "docs/generated/api.go": "@all @@maintainer",
			"docs/guide.md": "@all @guide",
		}},
	} {
		for _, saved := range []string{dialect.content, "\ufeff" + strings.ReplaceAll(dialect.content, "\n", " \r\n")} {
			c, err := Load(tree.Memory(map[string]string{dialect.file: saved}))
			if err != nil {
				t.Fatal(err)
			}
			for file, want := range dialect.want {
				if got := strings.Join(c.Of(file), " "); got != want {
					t.Errorf("%s: Of(%q) = %q, want %q", dialect.file, file, got, want)
				}
			}
		}
	}
}

func TestLoadChoosesFileAndDialect(t *testing.T) {
	const rule = "a/b.md @x\n" // matches x/a/b.md on GitLab only
	for want, trees := range map[string][]map[string]string{
		"@x": {{".gitlab/CODEOWNERS": rule}, {"docs/CODEOWNERS": rule, ".gitlab-ci.yml": ""}},
		"":   {{}, {"CODEOWNERS": rule}, {"CODEOWNERS": "[id]/x @y\n" + rule}, {".github/CODEOWNERS": rule, "CODEOWNERS": "* @x"}},
	} {
		for _, files := range trees {
			c, err := Load(tree.Memory(files))
			if err != nil || strings.Join(c.Of("x/a/b.md"), " ") != want {
				t.Errorf("%v: got %v, %v; want %q", files, c.Of("x/a/b.md"), err, want)
			}
		}
	}
	if _, err := Load(tree.Memory(map[string]string{"CODEOWNERS": strings.Repeat("#", maxSize+1)})); fault.KindOf(err) != fault.Record {
		t.Errorf("a file past the limit gave %v", err)
	}
}

func TestRoster(t *testing.T) {
	files := tree.Memory(map[string]string{
		"CODEOWNERS": "/api/ @Platform @api\n*.sql @dba\n/new/ @new\n",
		model.File: `elements:
  shop:
    owners: ["@shop"]
    elements:
      api: {owners: ["@platform"], code: [api/**], elements: {db: {code: [api/db/**]}}}
      planned: {code: [new/**]}
`,
		"api/main.go": "", "api/db/a.sql": "", "api/db/b.sql": "",
	})
	m := model.Load(files, new(diag.List))
	r, err := NewRoster(files, m)
	if err != nil {
		t.Fatal(err)
	}
	for id, want := range map[string]string{
		"shop": "@shop", "shop.api": "@platform @shop @dba @api", "shop.api.db": "@platform @shop @dba", "shop.planned": "@shop @new",
	} {
		if got := strings.Join(r.OfElement(m.ByID(id)), " "); got != want {
			t.Errorf("%s: got %q, want %q", id, got, want)
		}
	}
	for file, want := range map[string]string{"api/main.go": "@platform @shop @api", "x.sql": "@dba"} {
		if got := strings.Join(r.OfFile(file), " "); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}

// FuzzRules also checks that the index hides no rule that matches.
func FuzzRules(f *testing.F) {
	f.Add(gitHubFile, "app/[id]/page.tsx")
	f.Add(gitLabFile, "docs/api.md")
	f.Fuzz(func(t *testing.T, content, file string) {
		if slices.Contains(strings.Split(file, "/"), "") || !utf8.ValidString(file) {
			return
		}
		lines := strings.Split(content, "\n")
		for _, r := range slices.Concat(parseGitHub(lines), parseGitLab(lines)) {
			if r.matches(file) && !slices.Contains(keysOf(file), r.key) {
				t.Errorf("%q matches %q but is kept under %q", r.globs, file, r.key)
			}
		}
	})
}

package adr

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/core/tree"
)

func TestNoteKeepsTheText(t *testing.T) {
	const noted = "# A\n\nIn `a/x.go` and `a/y.go`.\n\n## Later changes\n\n- 2020-01-01: ~~`a/y.go`~~ is gone.\n"
	for _, c := range []struct{ about, file, before, name, to, want string }{
		{"gone", "1-a.md", "# A\n\nIn `a/x.go`.", "a/x.go", "", "# A\n\nIn `a/x.go`.\n\n## Later changes\n\n- 2026-03-04: ~~`a/x.go`~~ is gone.\n"},
		{"a second note", "1-a.md", noted, "a/x.go", "b/x.go", noted + "- 2026-03-04: ~~`a/x.go`~~ is now `b/x.go`.\n"},
		{"a reference link", "1-a.md", "# A\n\n[`X`]: ../a/x.go\n", "a/x.go", "", "# A\n\n[`X`]: ../a/x.go\n\n## Later changes\n\n- 2026-03-04: ~~`a/x.go`~~ is gone.\n"},
		{"noted already", "1-a.md", noted, "a/y.go", "", ""},
		{"not named", "1-a.md", noted, "a/z.go", "", ""},
		{"no path", "1-a.md", noted, "a/x.go", "b` and anything goes `", ""},
		{"a tie", "1-a.md", "---\ntitle: a\nelements: [data, a] # ties\n---\nText.\n", "a", "s.b", "---\ntitle: a\nelements: [data, s.b] # ties\n---\nText.\n"},
		{
			"Japanese with CRLF", "1-a.md", "# あ\r\n\r\n## 決定\r\n\r\n`a/x.go` に置く。\r\n", "a/x.go", "",
			"# あ\r\n\r\n## 決定\r\n\r\n`a/x.go` に置く。\r\n\r\n## その後の変更\r\n\r\n- 2026-03-04: ~~`a/x.go`~~ は削除された。\r\n",
		},
		{
			"one of several", "log.md", "## ADR-1: A\nStatus: accepted\nIn `a/x.go`.\n\n## ADR-2: B\nStatus: accepted\n", "a/x.go", "",
			"## ADR-1: A\nStatus: accepted\nIn `a/x.go`.\n\n### Later changes\n\n- 2026-03-04: ~~`a/x.go`~~ is gone.\n\n## ADR-2: B\nStatus: accepted\n",
		},
	} {
		log := Open(tree.Memory(map[string]string{"adr/" + c.file: c.before}), []string{"adr"})
		d, err := log.Find("1")
		if err != nil {
			t.Fatalf("%s: %v", c.about, err)
		}
		got, err := log.Note(d, c.name, c.to, today)
		if diff := cmp.Diff(c.want, string(got)); diff != "" || (err != nil) != (c.want == "") {
			t.Errorf("%s: %v\n%s", c.about, err, diff)
		}
	}
}

package adr

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"abumi/internal/base/fault"
	"abumi/internal/core/tree"
)

func kinds(t testing.TB) map[string]string {
	archive, err := txtar.ParseFile("testdata/kinds.txt")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, f := range archive.Files {
		files[f.Name] = string(f.Data)
	}
	return files
}

func TestEveryKindHoweverSaved(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"clean":           func(s string) string { return s },
		"BOM and CRLF":    func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"trailing spaces": func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", "  \n") },
	} {
		files := kinds(t)
		want := files["want"]
		for file, content := range files {
			files[file] = save(content)
		}
		all, err := Open(tree.Memory(files), nil).All()
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		for _, d := range all {
			row := strings.Join([]string{d.Path, d.ID, d.Title, string(d.Status), d.Date, d.Summary}, " | ")
			fmt.Fprintln(&got, strings.Join(strings.Fields(row), " "))
		}
		if diff := cmp.Diff(want, got.String()); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestStatusWords(t *testing.T) {
	for want, raws := range map[Status][]string{
		Accepted: {"", "ACCEPTED", "✅ Approved (was rejected once)", "Partly superseded", "Superseded in part by ADR-2", "Proposed → Accepted",
			"2020-01-01 proposed\n2020-02-01 accepted", "- [ ] Rejected\n- [x] Accepted", "Amends ADR-1", "採用（不採用の記録）", "承認 (Accepted)", "ＡＣＣＥＰＴＥＤ",
			"Accepted, not implemented", "Accepted\nReplaced the old queue with a new one."},
		Proposed: {"Draft", "On hold", "Under discussion", "Not yet accepted", "Awaiting approval", "Proposed; will be accepted after the trial",
			"{proposed | accepted | rejected}", "- [ ] Accepted", "未承認", "承認待ち", "提案中", "Proposed\nImplemented behind a flag for the trial."},
		Rejected:   {"Declined", "Not adopted", "不採用", "却下", "否認"},
		Deprecated: {"Obsolete", "廃止", "非推奨", "Accepted\nDeprecated 2024-01-01"},
		Superseded: {"superseded by ADR-0123", "Accepted, later superseded", "置換済み"},
	} {
		for _, raw := range raws {
			if got := readStatus(strings.Split(raw, "\n")); got != want {
				t.Errorf("%q is %s, want %s", raw, got, want)
			}
		}
	}
}

func TestLooseStatuses(t *testing.T) {
	for content, want := range map[string]Status{
		"# T\n**Status**\n\nProposed\n":                        Proposed,
		"# T\nStatus:\n- Rejected\n":                           Rejected,
		"# T\n## Status - Draft\n":                             Proposed,
		"# T\nDate: 2020-01-02 | Status: Deprecated\n":         Deprecated,
		"# T\n## Context\nText.\n\n_Status_: rejected\n":       Rejected,
		"# T\n![Status: proposed](https://x.test/badge.svg)\n": Proposed,
		"# T\n> **DEPRECATED**: see the wiki\n":                Deprecated,
		"# T\nThis ADR has been withdrawn.\n":                  Rejected,
		"# [Superseded] T\nStatus: accepted\n":                 Superseded,
		"# T\n## Estado\nPropuesto\n":                          Proposed,
		"# T\nDeprecated endpoints are removed.\n## Decision\nStatus codes of rejected calls are 4xx.\n- Rejected: a queue\n": Accepted,
	} {
		if d := parse("adr/0001-a.md", []byte(content))[0]; d.Status != want {
			t.Errorf("%q is %s, want %s", content, d.Status, want)
		}
	}
	if d := parse("adr/rejected/0001-a.md", []byte("# T\n"))[0]; d.Status != Rejected {
		t.Errorf("one in the folder for the rejected is %s", d.Status)
	}
}

func TestLinksAndBinding(t *testing.T) {
	log := Open(tree.Memory(kinds(t)), nil)
	old, err := log.Find("6")
	if err != nil {
		t.Fatal(err)
	}
	if old.Binds() || !slices.Equal(old.Settled().SupersededBy, []Link{{"ADR-0004", "adr/0004-madr4.md"}}) {
		t.Errorf("a decision whose successor supersedes it: %+v", old.Settled())
	}
	amended, _ := log.Find("prose")
	if !amended.Binds() || !slices.Equal(amended.Settled().AmendedBy, []Link{{"ADR-0012", "adr/0012-amending.md"}}) {
		t.Errorf("an amended decision: %+v", amended.Settled())
	}
	gate, _ := log.Find("arch-001")
	if !slices.Equal(gate.Elements, []string{"shop.api", "shop.web"}) || !slices.Equal(gate.Files, []string{"src/**/*.ts"}) {
		t.Errorf("front matter gave %q and %q", gate.Elements, gate.Files)
	}
}

func TestFind(t *testing.T) {
	log := Open(tree.Memory(kinds(t)), []string{"adr"})
	for _, ref := range []string{"ADR-7", "adr-0007", "7", "ADR 007", "#7", "struck", "0007-struck", "0007-struck.md", `.\adr\0007-struck.md`} {
		if d, err := log.Find(ref); err != nil || d.Path != "adr/0007-struck.md" {
			t.Errorf("Find(%q) = %v, %v", ref, d, err)
		}
	}
	if d, err := log.Find("ADR-102"); err != nil || d.Title != "Second" {
		t.Errorf("one of many in a file: %v, %v", d, err)
	}
	if _, err := log.Find("ADR-1"); fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), "adr/0001-nygard.md, adr/ja/0001-認証.md") {
		t.Errorf("a repeated number gave %v", err)
	}
	for _, ref := range []string{"ADR-99", "0", "adr/README.md", "../want.md", ""} {
		if _, err := log.Find(ref); fault.KindOf(err) != fault.NotFound {
			t.Errorf("Find(%q) gave %v", ref, err)
		}
	}
}

func TestFindReadsOneFile(t *testing.T) {
	var read []string
	files := tree.FromList([]string{"adr/0001-a.md", "adr/0002-b.md", "adr/0003-c.md"}, func(file string) ([]byte, error) {
		read = append(read, file)
		return []byte("# Title\n"), nil
	})
	if _, err := Open(files, nil).Find("ADR-2"); err != nil || !slices.Equal(read, []string{"adr/0002-b.md"}) {
		t.Errorf("read %v, %v", read, err)
	}
}

func TestFolders(t *testing.T) {
	const adr = "# Title\n\nStatus: accepted\n"
	got, err := Folders(tree.Memory(map[string]string{
		".adr-dir":        "notes\\arch\r\n",
		"sub/.adr-dir":    "../../outside",
		".log4brains.yml": "project:\n  adrFolder: ./kb\n  packages:\n    - {name: a, adrFolder: ./pkg/kb}\n",
		"notes/arch/a.md": adr, "kb/a.md": adr, "pkg/kb/a.md": adr,
		"a/b/Architecture Decisions/2024/0001-a.md": adr,
		"docs/architecture/adr-001-a.md":            adr,
		"docs/decisions/use-go.md":                  adr,
		"src/decisions/README.md":                   "# The decisions package\n",
		"x/testdata/adr/0001-a.md":                  adr,
		"docs/guide/01-install.md":                  adr,
	}))
	want := []string{"a/b/Architecture Decisions", "docs/architecture", "docs/decisions", "kb", "notes/arch", "pkg/kb"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzParse(f *testing.F) {
	files := kinds(f)
	for _, file := range slices.Sorted(maps.Keys(files)) {
		f.Add(file, files[file])
	}
	m := shop(f)
	f.Fuzz(func(t *testing.T, file, content string) {
		decisions := parse(file, []byte(content))
		for _, d := range decisions {
			if !slices.Contains(Statuses(), d.Status) || strings.Contains(d.Summary+d.RawStatus, "\n") {
				t.Errorf("got %+v", d)
			}
			d.Mentions()
		}
		TieAll(m, decisions)
		if _, _, err := Open(tree.Memory(map[string]string{"adr/0001-a.md": content}), nil).Draft(Proposal{Title: "Next"}); err != nil {
			t.Error(err)
		}
	})
}

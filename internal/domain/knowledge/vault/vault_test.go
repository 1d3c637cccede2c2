package vault

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/project/projecttest"
)

func TestEveryLinkLeadsToAFile(t *testing.T) {
	f := newVault(t)
	old := f.add("Old", "Replaced")
	f.add("CI/CD: 再試行?", "Twice at most")
	must(memory.Remember(t.Context(), f.Open(), memory.Draft{Title: "New", Content: "Replaces it", Supersedes: old.ID}))
	content := "See [[CI/CD: 再試行?]], [[ApiGateway|the gateway]], [[ADR-7]], [[Old]] and [[new]].\n\n| a |\n|---|\n| [[store]] |"
	f.add("Hub", content, "shop.service")
	f.sync()

	stems := map[string]bool{}
	check(eachNote(os.DirFS(f.dir), func(path string, _ fs.FileInfo) { stems[fold(stem(path))] = true }))
	check(eachNote(os.DirFS(f.dir), func(path string, _ fs.FileInfo) {
		for link := range memory.WikiLinks(f.read(path)) {
			if !stems[fold(link.Target)] {
				t.Errorf("%s links to %q, which is no file", path, link.Target)
			}
		}
	}))
	f.wantIn("Memories/Hub.md", "[[CI-CD 再試行|CI/CD: 再試行?]]", `[[shop.store\|store]]`, "[[shop.service]]")
	f.wantIn("History/Old.md", "superseded-by: '[[New]]'")

	f.replace("Memories/Hub.md", "See", "[[CI-CD 再試行]] [[All storage goes through the service layer (ADR-0007)]]. See")
	f.sync()
	if got, want := f.show("Hub").Content, "[[CI/CD: 再試行?]] [[ADR-0007]]. "+content; got != want {
		t.Errorf("the memory is\n%s\nwant\n%s", got, want)
	}
}

func TestLinksThatAPersonMadeStayAsTheyAre(t *testing.T) {
	f := newVault(t)
	f.add("", "Nameless")
	f.sync()
	const body = "[[zettel 12#Part]] and [[Nameless]]"
	f.write("A.md", body)
	f.write("zettel 12.md", "---\ntitle: Real title\n---\nText")
	f.sync()
	f.wantIn("A.md", body)
	if got := f.show("A").Links; len(got) != 2 || got[0].To != memory.ToMemory || got[1].To != memory.ToMemory {
		t.Errorf("the links are %+v", got)
	}
}

func TestNotesAsPeopleSaveThem(t *testing.T) {
	const clean = "---\nkind: pitfall\nelements: [ApiGateway]\ntags: [mine]\n---\nヘッダー one\ntwo\n"
	f := newVault(t)
	variants := []string{
		clean,
		"\ufeff" + clean,
		strings.ReplaceAll(clean, "\n", "\r\n"),
		strings.ReplaceAll(clean, "\n", "\r"),
		must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"\n" + strings.ReplaceAll(clean, "---\n", "--- \n\n") + "\n\n",
		strings.NewReplacer("kind: pitfall", "Kind: Pitfall", "elements: [ApiGateway]", "Element: [[shop.gateway]]").Replace(clean),
		strings.Replace(clean, "[ApiGateway]", "\n  - \"[[gateway]]\"", 1),
	}
	for i, variant := range variants {
		f.write(fmt.Sprintf("Note %d.MD", i), variant)
	}
	f.sync()
	for i := range variants {
		m := f.show(fmt.Sprint("Note ", i))
		if m.Kind != memory.Pitfall || m.Content != "ヘッダー one\ntwo" || !slices.Equal(m.Elements, []string{"shop.gateway"}) || !m.ByPerson {
			t.Errorf("variant %d gives %+v", i, m)
		}
		f.wantIn(fmt.Sprintf("Note %d.MD", i), "tags: [mine]", m.ID)
	}
	f.wantIn("Note 2.MD", "one\r\ntwo")
}

func TestPlainNotes(t *testing.T) {
	f := newVault(t)
	f.write("Plain.md", "No properties, and postgres://app:hunter2pass@db/shop")
	f.write("Ruled.md", "---\nBetween rules\n---\nAfter")
	f.write("Empty.md", "")
	f.write("Untitled 2.md", "Nameless")
	check(os.Mkdir(f.path(".trash"), 0o700))
	f.write(".trash/Gone.md", "Thrown away")
	f.sync()
	f.wantIn("Plain.md", "hunter2pass")
	plain := f.show("Plain").Content
	if strings.Contains(plain, "hunter2pass") {
		t.Errorf("the secret was stored: %s", plain)
	}
	f.wantMemories(": Nameless", "Plain: "+plain, "Ruled: ---\nBetween rules\n---\nAfter")
}

func TestFaultyNotesAreNamedAndLeftAlone(t *testing.T) {
	f := newVault(t)
	faulty := map[string]string{
		"yaml.md":    "---\nkind: note\ntitle: a: b\n---\nx",
		"kind.md":    "---\nkind: pitfal\n---\nx",
		"element.md": "---\nelements: gatewy\n---\nx",
		"latin.md":   "caf\xe9",
		"long.md":    strings.Repeat("x", memory.MaxContent+1),
		"huge.md":    strings.Repeat("x", maxNote+1),
	}
	for name, data := range faulty {
		f.write(name, data)
	}
	f.write("Good.md", "Fine")
	report := f.sync()
	for name, data := range faulty {
		if !slices.ContainsFunc(report.Skipped, func(m diag.Mistake) bool { return m.File == name && m.Fix != "" }) || f.read(name) != data {
			t.Errorf("%s was changed, or is not in:\n%s", name, report.Markdown())
		}
	}
	if !strings.Contains(report.Markdown(), "yaml.md:3") {
		t.Errorf("no line is named in:\n%s", report.Markdown())
	}
	f.wantMemories("Good: Fine")
}

func TestChangesGoBothWays(t *testing.T) {
	f := newVault(t)
	f.add("Limit", "8 KB", "shop.gateway")
	f.sync()
	f.replace("Memories/Limit.md", "8 KB", "9 KB")
	f.sync()
	f.wantMemories("Limit: 9 KB")
	f.edit("Limit", "10 KB")
	f.sync()
	f.wantIn("Memories/Limit.md", "10 KB")
	f.write("Memories/Limit.md", "11 KB, with no properties")
	f.sync()
	f.wantMemories("Limit: 11 KB, with no properties")
	f.wantIn("Memories/Limit.md", "[[shop.gateway]]")
}

func TestBothVersionsSurvive(t *testing.T) {
	for name, change := range map[string]func(fixture){
		"edited": func(f fixture) { f.edit("Limit", "Theirs") },
		"superseded": func(f fixture) {
			must(memory.Remember(f.t.Context(), f.Open(), memory.Draft{Title: "Limit", Content: "Theirs", Supersedes: "Limit"}))
		},
		"no ledger": func(f fixture) { f.edit("Limit", "Theirs"); check(os.RemoveAll(f.path(ownFolder))) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newVault(t)
			f.add("Limit", "8 KB")
			f.sync()
			f.replace("Memories/Limit.md", "8 KB", "Mine")
			change(f)
			if got := f.sync().Conflicts; len(got) != 1 {
				t.Errorf("conflicts are %q", got)
			}
			f.wantMemories("Limit (from the vault): Mine", "Limit: Theirs")
			f.wantIn("Memories/Limit.md", "Mine")
			f.wantIn("Memories/Limit 2.md", "Theirs")
		})
	}
}

func TestDeletingErasesNothing(t *testing.T) {
	f := newVault(t)
	f.add("Limit", "8 KB")
	f.sync()
	f.write("Memories/Limit.md", "")
	if len(f.sync().Skipped) != 1 {
		t.Error("the emptied note was not named")
	}
	for _, lose := range []string{"Memories/Limit.md", "."} {
		check(os.RemoveAll(f.path(lose)))
		f.sync()
		f.wantMemories("Limit: 8 KB")
		f.wantIn("Memories/Limit.md", "8 KB")
	}
}

func TestErasingRemovesTheNoteForGood(t *testing.T) {
	f := newVault(t)
	f.add("Leak", "Personal data")
	f.sync()
	saved := f.read("Memories/Leak.md")
	must(memory.Erase(t.Context(), f.Open(), "Leak", person))
	if got := f.sync().Removed; len(got) != 1 {
		t.Errorf("removed %q", got)
	}
	f.write("Memories/Leak.md", saved)
	f.sync()
	f.wantMemories()
}

func TestRenamedMovedAndCopied(t *testing.T) {
	f := newVault(t)
	id := f.add("Limit", "8 KB").ID
	f.sync()
	check(os.Rename(f.path("Memories/Limit.md"), f.path("Limit.md")))
	f.sync()
	f.wantMemories("Limit: 8 KB")

	check(os.Rename(f.path("Limit.md"), f.path("Ceiling.md")))
	f.edit(id, "9 KB")
	f.sync()
	f.wantMemories("Ceiling: 9 KB")
	f.wantIn("Ceiling.md", "title: Ceiling", "9 KB")

	f.write("A copy.md", f.read("Ceiling.md"))
	f.sync()
	f.edit(id, "10 KB")
	f.sync()
	f.wantMemories("Ceiling: 10 KB")
	f.replace("A copy.md", "9 KB", "1 MB")
	f.sync()
	f.wantMemories("A copy: 1 MB", "Ceiling: 10 KB")
}

func TestNotesOfTheRecord(t *testing.T) {
	f := newVault(t)
	f.dir = filepath.Join(f.Root, "notes")
	f.sync()
	if got := f.Git("status", "--short"); got != "" {
		t.Errorf("git sees the vault: %s", got)
	}
	f.replace("Elements/shop.store.md", "Database access", "My remark")
	f.Write("-- .abumi/model.yaml --\nelements: {shop: {}}\n")
	check(os.Remove(filepath.Join(f.Root, ".abumi/rules.yaml")))
	report := f.sync()
	if len(report.Removed) != 3 || len(report.Skipped) != 1 {
		t.Errorf("the report is:\n%s", report.Markdown())
	}
	f.wantIn("Elements/shop.store.md", "My remark")
	f.wantMemories()
}

func TestFoldersThatAreRefused(t *testing.T) {
	f := newVault(t)
	f.add("Limit", "8 KB")
	f.sync()
	other := projecttest.New(t, projecttest.Shop)
	for _, dir := range []string{f.dir, ".", "..", "docs"} {
		if _, err := Sync(t.Context(), other.Open(), dir, person); fault.KindOf(err) != fault.Invalid {
			t.Errorf("%s: got %v", dir, err)
		}
	}
}

func TestAWriteNeverClobbersASave(t *testing.T) {
	f := newVault(t)
	vault := must(openFolder(t.Context(), f.Open(), f.dir))
	defer func() { check(vault.close()) }()
	for i := range 300 {
		f.write("n.md", "read")
		saved, done := fmt.Sprint("saved ", i), make(chan struct{})
		go func() {
			defer close(done)
			time.Sleep(time.Duration(i) * time.Microsecond)
			f.write(".save", saved)
			check(os.Rename(f.path(".save"), f.path("n.md")))
		}()
		err := vault.replace(&file{path: "n.md", data: []byte("read")}, []byte("synced"))
		<-done
		if err != nil && !errors.Is(err, errOvertaken) || f.read("n.md") != saved {
			t.Fatalf("the note is %q, and the error %v", f.read("n.md"), err)
		}
	}
	if err := vault.create("n.md", nil); !errors.Is(err, errOvertaken) {
		t.Errorf("creating over a note gives %v", err)
	}
}

func TestWatch(t *testing.T) {
	f := newVault(t)
	ctx, stop := context.WithCancel(t.Context())
	ticks, ended := make(chan time.Time), make(chan error)
	go func() { ended <- Watch(ctx, f.Open(), f.dir, person, ticks, func(_ Report, err error) { check(err) }) }()
	settle := func() {
		for range 5 {
			ticks <- time.Time{}
		}
	}
	settle()
	f.write("Mine.md", "From the vault")
	settle()
	f.add("Theirs", "From an agent")
	settle()
	stop()
	check(<-ended)
	f.wantMemories("Mine: From the vault", "Theirs: From an agent")
	f.wantIn("Memories/Theirs.md", "From an agent")
}

func TestNames(t *testing.T) {
	taken := names{}
	for _, c := range [][2]string{
		{"a/b: c?", "a-b c"}, {"A-B C", "A-B C 2"}, {"../../etc/passwd", "etc-passwd"}, {"レート制限：注意", "レート制限：注意"},
		{"con", "Note con"}, {"COM1.txt", "Note COM1.txt"}, {"???", "Note"}, {"README.md", "README md"}, {"end. ", "end"},
		{strings.Repeat("長", 100), strings.Repeat("長", 40)},
	} {
		if got := taken.claim("d", c[0]); got != "d/"+c[1]+".md" {
			t.Errorf("%q is named %q", c[0], got)
		}
	}
}

func FuzzNote(f *testing.F) {
	f.Add("---\ntitle: 'a: b'\nelements: [[x]]\ntags: &t [1]\nmore: *t\n---\nbody\n")
	f.Add("---\n# a\n---\r\n---\nx")
	f.Fuzz(func(t *testing.T, data string) {
		var mistakes diag.List
		n := parseNote("n.md", []byte(data), &mistakes)
		if mistakes != nil {
			return
		}
		n.own[keyID] = []string{"m_1"}
		if name := safeName(n.body); !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) || !utf8.ValidString(name) {
			t.Errorf("the name is %q", name)
		}
		formatted, err := n.format()
		if err != nil && n.others == nil || err == nil && !strings.Contains(string(formatted), "m_1") {
			t.Errorf("%q is written as %q: %v", data, formatted, err)
		}
	})
}

package interchange

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"abumi/internal/base/golden"
	"abumi/internal/core/tree"
)

// importArchive imports the first file of an archive, in a project that holds all of them.
func importArchive(archive *txtar.Archive, save func(string) string) (*Imported, error) {
	files, contents := fstest.MapFS{}, map[string]string{}
	for _, f := range archive.Files {
		files[f.Name], contents[f.Name] = &fstest.MapFile{Data: []byte(save(string(f.Data)))}, ""
	}
	format, s, err := read(files, archive.Files[0].Name)
	if err != nil {
		return nil, err
	}
	return finish(format, s, tree.Memory(contents), true)
}

func asIs(s string) string { return s }

func report(im *Imported, err error) string {
	if err != nil {
		return err.Error() + "\n"
	}
	out := im.YAML
	for _, skip := range im.Skipped {
		out += fmt.Sprintf("# skipped %s: %s (%d)\n", skip.Place, skip.What, skip.Count)
	}
	return out
}

func archives(t testing.TB) map[string]*txtar.Archive {
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatal("no archives", err)
	}
	all := map[string]*txtar.Archive{}
	for _, name := range names {
		if all[strings.TrimSuffix(name, ".txtar")], err = txtar.ParseFile(name); err != nil {
			t.Fatal(err)
		}
	}
	return all
}

func TestImport(t *testing.T) {
	for name, archive := range archives(t) {
		got := report(importArchive(archive, asIs))
		golden.Check(t, name+".golden", []byte(got))
		fromWindows := report(importArchive(archive, func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") }))
		if fromWindows != got {
			t.Errorf("%s with a byte order mark and CRLF:\n%s", name, fromWindows)
		}
	}
}

func TestBothFormsOfAWorkspaceAgree(t *testing.T) {
	all := archives(t)
	fromDSL, err := importArchive(all["testdata/library-dsl"], asIs)
	if err != nil {
		t.Fatal(err)
	}
	if fromJSON, err := importArchive(all["testdata/library-json"], asIs); err != nil || fromJSON.YAML != fromDSL.YAML {
		t.Errorf("JSON gave\n%s\nand the DSL\n%s", report(fromJSON, err), fromDSL.YAML)
	}
}

func TestMultiplyingWorkIsRefused(t *testing.T) {
	doubling := "workspace {\n!var A 0123456789\n" + strings.Repeat("!var A ${A}${A}\n", 60) + "}\n"
	for content, want := range map[string]string{doubling: "grows too large", strings.Repeat("workspace {\n", 1000): "nest too deeply"} {
		if _, _, err := read(fstest.MapFS{"w.dsl": {Data: []byte(content)}}, "w.dsl"); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzImport(f *testing.F) {
	for _, archive := range archives(f) {
		f.Add(archive.Files[0].Name, archive.Files[0].Data)
	}
	f.Fuzz(func(t *testing.T, name string, data []byte) {
		im, err := importArchive(&txtar.Archive{Files: []txtar.File{{Name: "w" + filepath.Ext(name), Data: data}}}, asIs)
		if err == nil && im.Elements == 0 {
			t.Error("an empty model was imported")
		}
	})
}

func TestAFileOfCountlessValuesIsRefusedUnread(t *testing.T) {
	const many = 1_500_000
	for name, content := range map[string]string{
		"a.dsl":  "workspace {\n" + strings.Repeat("a\n", many),
		"a.json": `{"model": {"people": [` + strings.Repeat("{},", many) + "{}]}}",
		"a.yaml": "apiVersion: backstage.io/v1\nx: [" + strings.Repeat("a,", many) + "]",
	} {
		_, _, err := read(fstest.MapFS{name: {Data: []byte(content)}}, name)
		if err == nil || !strings.Contains(err.Error(), "a million") && !strings.Contains(err.Error(), "too large") {
			t.Errorf("%s: %.200v", name, err)
		}
	}
}

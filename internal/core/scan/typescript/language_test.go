package typescript

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/core/scan"
	"abumi/internal/core/scan/scantest"
	"abumi/internal/core/tree"
)

const fixtures = "testdata/*.txtar"

func TestFixtures(t *testing.T) { scantest.Fixtures(t, fixtures, Language()) }

func FuzzRead(f *testing.F) { scantest.Fuzz(f, fixtures, Language()) }

func FuzzSettings(f *testing.F) {
	f.Add(`{"name":"a","workspaces":["**"],"exports":{"./*":["./*.js"]},"imports":{"#a":"a/b"},"main":"."}`,
		`{"extends":"a","references":[{"path":"."}],"compilerOptions":{"baseUrl":".","outDir":"dist","paths":{"*":["./*"]}}}`, "#a")
	f.Fuzz(func(t *testing.T, manifest, config, spec string) {
		files := tree.Memory(map[string]string{"package.json": manifest, "p/package.json": manifest, "p/tsconfig.json": config, "p/b.ts": ""})
		facts := scan.Facts{Imports: []scan.Import{{Spec: spec}}}
		e := newResolver(scantest.Project(files)).Resolve("p/b.ts", &facts)[0]
		if e.Target != "" && files.Type(e.Target) != tree.Regular {
			t.Errorf("target %q is no file", e.Target)
		}
	})
}

func TestImportIsPlacedAtItsKeyword(t *testing.T) {
	got := read("a.ts", []byte("\n  import {\n a } from 'a'; require('b')")).Imports
	want := []scan.Import{
		{Spec: "a", Line: 2, Column: 3, Kind: scan.Static},
		{Spec: "b", Line: 3, Column: 16, Kind: scan.Static, Form: formRequire},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestIndexPortAgreesWithIndex(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"p", "po", "post", "q", "rt", "         ", "port"}
	for range 5000 {
		var src []byte
		for range random.IntN(20) {
			src = append(src, pieces[random.IntN(len(pieces))]...)
		}
		if got, want := indexPort(src, 0), scan.Index(src, 0, "port"); got != want {
			t.Fatalf("in %q: %d, want %d", src, got, want)
		}
	}
}

// Were any of these read in quadratic time, the test would not end.
func TestRepetitionHidesNoEarlierImport(t *testing.T) {
	for _, unit := range []string{
		"`${", "=<a>", "=<a b={", "=<a<", "(", ")/", "=/[", "/**/", "!", "import ", "import{", "import{a,", "export{a ",
		"import('a',", "import /*", "require(`", "a)/", "<script ", "<a b='", "const a=(", "class a{b=", "=<a>{require('b')}}",
	} {
		for _, file := range []string{"a.tsx", "a.vue"} {
			src := []byte("<script>;import 'first';\n" + strings.Repeat(unit, 200_000/len(unit)) + ";require('last')")
			if got := read(file, src).Imports; len(got) == 0 || got[0].Spec != "first" {
				t.Errorf("%s of %q: the first import is lost", file, unit)
			}
			outline(file, bytes.Clone(src[:len(src)/10]))
		}
	}
}

func TestBuildingChangesNoEdge(t *testing.T) {
	root := t.TempDir()
	write := func(files map[string]string) []string {
		for name, content := range files {
			file := filepath.Join(root, name)
			if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		var targets []string
		for _, e := range scantest.Edges(tree.Disk(root), Language()) {
			targets = append(targets, scantest.Describe(e))
		}
		return targets
	}
	want := []string{"a/src/index.ts", "a/src/util.ts", "a/src/util.ts"}
	unbuilt := write(map[string]string{
		".gitignore": "dist/\n", "package.json": `{"workspaces": ["a"]}`,
		"main.js":        "import 'a'; import 'a/dist/util'; import './a/dist/util.js'",
		"a/package.json": `{"name": "a", "main": "dist/bundle.js"}`, "a/src/index.ts": "", "a/src/util.ts": "",
	})
	built := write(map[string]string{"a/dist/bundle.js": "", "a/dist/util.js": ""})
	if !slices.Equal(unbuilt, want) || !slices.Equal(built, want) {
		t.Errorf("unbuilt %q, built %q, want %q", unbuilt, built, want)
	}
}

func TestOneFileReadsOnlyItsOwnSettings(t *testing.T) {
	var opened []string
	files := tree.FromList([]string{"a/x.ts", "a/tsconfig.json", "b/tsconfig.json", "b/package.json", "package.json"}, func(p string) ([]byte, error) {
		opened = append(opened, p)
		return []byte(`{"workspaces": ["*"]}`), nil
	})
	facts := read("a/y.ts", []byte("import './x'; import 'node:fs'"))
	newResolver(scantest.Project(files)).Resolve("a/y.ts", &facts)
	if want := []string{"a/tsconfig.json", "package.json"}; !slices.Equal(opened, want) {
		t.Errorf("read %q, want %q", opened, want)
	}
}

func TestIsTest(t *testing.T) {
	for file, want := range map[string]bool{
		"a.test.ts": true, "src/a.spec.tsx": true, "src/__tests__/a.js": true, "test/a.js": true, "a.e2e-spec.ts": true,
		"src/latest.ts": false, "contest/a.ts": false, "src/spec.ts": false,
	} {
		if isTest(file) != want {
			t.Errorf("isTest(%q) = %t", file, !want)
		}
	}
}

func TestManifest(t *testing.T) {
	got, err := readManifest("package.json", []byte(`{"name": "a", "description": "An \"a\"", "bin": "cli.js",
		"devDependencies": {"vitest": "1"},
		"dependencies": {
			"db": "npm:@co/pg@8"}}`))
	want := scan.Manifest{Name: "a", Description: `An "a"`, Executable: true, Dependencies: []scan.Dependency{
		{Name: "vitest", Line: 2, Dev: true}, {Name: "@co/pg", Line: 4},
	}}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
	for _, malformed := range []string{`{"name": `, strings.Repeat("[", 10*maxBrackets)} {
		if _, err := readManifest("package.json", []byte(malformed)); err == nil {
			t.Errorf("no error for %.20q", malformed)
		}
	}
}

func TestOutline(t *testing.T) {
	src := []byte(`/** Copyright nobody. */
/**
 * Takes payments.
 * @since 1
 */
import type A = require('a')
export default class Till<T extends { a(): void }> extends mix(Base) {
  @watch() static async open<U>(): Promise<U> { if (a) { call() } }
  total = sum(1)
  close = async () => {}
  constructor() {}
  get size() { return /x/ }
}
interface Card { pay(): void }
type Id<T> = T; enum Mode {}
function* lines() {} // function no() {}
const View: FC<{ a: () => void }> = ({ a }): Node => <p class="x">class No {a}</p>
const sum = (1 + 2), kind = x.class; const one = x => ` + "`a${x}b`")
	o := outline("a.tsx", src)
	var decls, spans []string
	for _, d := range o.Decls {
		decls = append(decls, fmt.Sprintf("%d %s %s", d.Line, d.Kind, d.Name))
	}
	for _, s := range o.Spans[2:] {
		spans = append(spans, string(src[s.Start:s.End]))
	}
	wantDecls := []string{
		"7 type Till", "8 function open", "10 function close", "12 function size", "14 type Card",
		"15 type Id", "15 type Mode", "16 function lines", "17 function View", "18 function one",
	}
	wantSpans := []string{"'a'", "/x/", "// function no() {}", `"x"`, "class No ", "`a${", "}b`"}
	if diff := cmp.Diff(wantDecls, decls) + cmp.Diff(wantSpans, spans) + cmp.Diff("Takes payments.", o.Doc); diff != "" {
		t.Error(diff)
	}
	if o.Main || !outline("cli.js", []byte("#!/usr/bin/env node\n")).Main {
		t.Error("only the file with a shebang starts a program")
	}
}

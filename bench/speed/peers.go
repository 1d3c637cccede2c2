package speed

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"abumi/bench/corpus"
	"abumi/bench/measure"
)

// peer is another tool that reads a project's whole import graph. Each gets the
// least work that makes it do so, and runs as its native executable where it has one.
type peer struct {
	name string
	tool *corpus.Package // nil for one that comes with its language
	// command returns how to run it, and the files that it needs in the project.
	command func(s setting) (c measure.Case, files map[string]string)
}

// setting is where and how a peer runs.
type setting struct {
	root, folder string // the project, and its source within it
	work         string // a folder outside the project
	goRoot       string
	state        cacheState
	tool, cache  string // the peer's own folders
}

func (p peer) prepare(ctx context.Context, store *corpus.Store, s setting) (c measure.Case, err error) {
	if p.tool != nil {
		if s.tool, err = store.Path(ctx, *p.tool); err != nil {
			return c, err
		}
	}
	s.cache = filepath.Join(s.work, p.name+" "+string(s.state))
	c, files := p.command(s)
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(s.root, name), []byte(content), 0o644); err != nil {
			return c, err
		}
	}
	c.Name, c.Dir, c.Before = p.name, s.root, s.state.reset(s.cache)
	return c, nil
}

// pick returns the arguments for the state of the cache.
func (s setting) pick(without string, with ...string) []string {
	if s.state == cold {
		return []string{without}
	}
	return with
}

// native returns the executable in an npm package for this platform. The one in .bin is a launcher that starts Node.js.
func (s setting) native(pattern string) string {
	found, _ := filepath.Glob(filepath.Join(s.tool, pattern))
	if len(found) == 0 {
		return pattern // running it says that it is missing
	}
	return found[0]
}

// goEnv keeps the index that the go command makes of a module in the peer's cache.
func (s setting) goEnv() []string {
	bin := filepath.Join(s.goRoot, "bin") + string(filepath.ListSeparator)
	return []string{"GOCACHE=" + s.cache, "GOROOT=" + s.goRoot, "PATH=" + bin + os.Getenv("PATH"), "GOTOOLCHAIN=local", "GOPROXY=off"}
}

func goList() peer {
	return peer{name: "go-list", command: func(s setting) (measure.Case, map[string]string) {
		// The commands of the distribution load only where they are installed.
		argv := []string{filepath.Join(s.goRoot, "bin", "go"), "-C", filepath.Join(s.goRoot, "src", "cmd"), "list", "-e", "-pgo=off", "-deps", "./..."}
		return measure.Case{Argv: argv, Env: s.goEnv()}, nil
	}}
}

func goArchLint() peer {
	const rules = "version: 3\nallow: {depOnAnyVendor: true, deepScan: false}\nexcludeFiles: ['/(testdata|vendor)/']\n" +
		"components: {all: {in: '**'}}\ndeps: {all: {anyProjectDeps: true}}\n"
	tool := corpus.GoTool("github.com/fe3dback/go-arch-lint", "v1.13.0")
	return peer{name: "go-arch-lint", tool: &tool, command: func(s setting) (measure.Case, map[string]string) {
		return measure.Case{Argv: []string{filepath.Join(s.tool, "go-arch-lint"), "check"}, Env: s.goEnv()},
			map[string]string{".go-arch-lint.yml": rules}
	}}
}

func ruff() peer {
	return peer{name: "ruff", tool: new(corpus.Ruff()), command: func(s setting) (measure.Case, map[string]string) {
		return measure.Case{Argv: []string{filepath.Join(s.tool, "ruff"), "analyze", "graph", "--isolated", "--preview"}}, nil
	}}
}

func importLinterTool() *corpus.Package { return new(corpus.PythonTool("import-linter", "2.18")) }

// grimp is the engine of import-linter, and is installed with it.
func grimp() peer {
	const script = "import grimp, sys; grimp.build_graph(sys.argv[1], cache_dir=sys.argv[2] or None)"
	return peer{name: "grimp", tool: importLinterTool(), command: func(s setting) (measure.Case, map[string]string) {
		return measure.Case{Argv: append([]string{filepath.Join(s.tool, "python"), "-c", script, s.folder}, s.pick("", s.cache)...)}, nil
	}}
}

func importLinter() peer {
	const rules = "[importlinter]\nroot_package = %[1]s\ninclude_external_packages = True\n\n[importlinter:contract:1]\n" +
		"name = One rule\ntype = forbidden\nsource_modules = %[1]s\nforbidden_modules = antigravity\n"
	return peer{name: "import-linter", tool: importLinterTool(), command: func(s setting) (measure.Case, map[string]string) {
		return measure.Case{Argv: append([]string{filepath.Join(s.tool, "lint-imports")}, s.pick("--no-cache", "--cache-dir", s.cache)...)},
			map[string]string{".importlinter": fmt.Sprintf(rules, s.folder)}
	}}
}

func tach() peer {
	const rules = "source_roots = ['.']\n\n[[modules]]\npath = '%s'\ndepends_on = []\n"
	return peer{name: "tach", tool: new(corpus.PythonTool("tach", "0.35.3")), command: func(s setting) (measure.Case, map[string]string) {
		return measure.Case{Argv: []string{filepath.Join(s.tool, "tach"), "check"}, Env: []string{"TACH_CACHE_DIR=" + s.cache}},
			map[string]string{"tach.toml": fmt.Sprintf(rules, s.folder)}
	}}
}

func nodeProject() map[string]string {
	return map[string]string{"package.json": `{"name": "corpus", "private": true}`}
}

func revDep() peer {
	return peer{name: "rev-dep", tool: new(corpus.NodeTool("rev-dep", "2.19.1")), command: func(s setting) (measure.Case, map[string]string) {
		// It exits with the number of cycles, and its other algorithm takes seconds on effect.
		c := measure.Case{Argv: []string{s.native("@rev-dep/*/bin/rev-dep*"), "circular", "--algorithm", "SCC"}, Env: []string{"REV_DEP_TELEMETRY_OFF=true"}}
		for cycles := range 255 {
			c.Exits = append(c.Exits, cycles+1)
		}
		return c, nodeProject()
	}}
}

func fallow() peer {
	return peer{name: "fallow", tool: new(corpus.NodeTool("fallow", "3.49.0")), command: func(s setting) (measure.Case, map[string]string) {
		return measure.Case{
			Argv:  append([]string{s.native("@fallow-cli/*/fallow*"), "architecture", "--cycles", "--quiet"}, s.pick("--no-cache")...),
			Env:   []string{"FALLOW_TELEMETRY_DISABLED=1", "FALLOW_UPDATE_CHECK=off", "FALLOW_CACHE_DIR=" + s.cache},
			Exits: []int{1},
		}, nodeProject()
	}}
}

func dependencyCruiser() peer {
	tool := corpus.NodeTool("dependency-cruiser", "17.3.9", "typescript@5.9.3")
	return peer{name: "dependency-cruiser", tool: &tool, command: func(s setting) (measure.Case, map[string]string) {
		argv := []string{"node", filepath.Join(s.tool, ".bin", "depcruise"), s.folder, "--no-config", "--ts-pre-compilation-deps"}
		return measure.Case{Argv: append(argv, s.pick("--no-cache", "--cache", s.cache, "--cache-strategy", "content")...)}, nodeProject()
	}}
}

// jdeps reads the module's bytecode in the installed JDK, and keeps no cache.
func jdeps() peer {
	return peer{name: "jdeps", command: func(setting) (measure.Case, map[string]string) {
		return measure.Case{Argv: []string{"jdeps", "-verbose:package", "--module", "java.base"}}, nil
	}}
}

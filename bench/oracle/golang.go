package oracle

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"abumi/bench/corpus"
)

func goOracle() oracle {
	return oracle{
		language: "go", tool: "go list", edges: goEdges, recall: 0.999, precision: 0.999,
		corpora: []corpus.Package{
			corpus.GoCommands(),
			corpus.GoModule("golang.org/x/tools", "v0.38.0"),
			corpus.GoModule("github.com/prometheus/prometheus", "v0.307.3"),
		},
	}
}

// goPackage is what go list says of a package.
type goPackage struct {
	Dir, ImportPath                              string
	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles []string
	Imports, TestImports, XTestImports           []string
}

// goEdges compares package with package, outside ones too. go list sees one set of
// build tags, so abumi's edges are taken from the files that it lists.
func goEdges(ctx context.Context, in input) (ours, theirs edgeSet, err error) {
	packages, err := goList(ctx, in.root)
	if err != nil {
		return nil, nil, err
	}
	folders, listed := map[string]string{}, map[string]bool{}
	for _, p := range packages {
		folders[p.ImportPath] = p.Dir
		for _, name := range slices.Concat(p.GoFiles, p.CgoFiles, p.TestGoFiles, p.XTestGoFiles) {
			listed[path.Join(p.Dir, name)] = true
		}
	}
	ours, theirs = edgeSet{}, edgeSet{}
	for _, p := range packages {
		for _, imported := range slices.Concat(p.Imports, p.TestImports, p.XTestImports) {
			if dir, ok := folders[imported]; ok {
				theirs.add(p.Dir, dir)
			} else {
				theirs.add(p.Dir, "external "+strings.TrimPrefix(strings.TrimPrefix(imported, "cmd/"), "vendor/"))
			}
		}
	}
	for _, f := range in.files {
		for _, e := range f.Edges {
			switch {
			case !listed[f.Path]:
			case e.Target != "":
				ours.add(path.Dir(f.Path), e.Target)
			case e.Unresolved:
				ours.add(path.Dir(f.Path), "unresolved "+e.Import)
			default:
				ours.add(path.Dir(f.Path), "external "+e.External)
			}
		}
	}
	return ours, theirs, nil
}

// goList returns the packages below root, with their folders relative to it. It downloads nothing.
func goList(ctx context.Context, root string) ([]goPackage, error) {
	goroot, err := corpus.GoRoot(ctx)
	if err != nil {
		return nil, err
	}
	// The commands of the distribution load only where they are installed.
	if module, _ := os.ReadFile(filepath.Join(root, "go.mod")); bytes.HasPrefix(module, []byte("module cmd\n")) {
		root = filepath.Join(goroot, "src", "cmd")
	}
	out, err := corpus.Run(ctx, root, []string{"GOPROXY=off", "GOTOOLCHAIN=local", "GOROOT=" + goroot}, filepath.Join(goroot, "bin", "go"),
		"list", "-e", "-pgo=off", "-json=Dir,ImportPath,GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,Imports,TestImports,XTestImports", "./...")
	if err != nil {
		return nil, err
	}
	var packages []goPackage
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		var p goPackage
		if err := dec.Decode(&p); err != nil {
			return nil, err
		}
		rel, err := filepath.Rel(root, p.Dir)
		if err != nil {
			return nil, err
		}
		p.Dir = filepath.ToSlash(rel)
		packages = append(packages, p)
	}
	return packages, nil
}

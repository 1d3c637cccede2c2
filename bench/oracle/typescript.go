package oracle

import (
	"context"
	_ "embed" // for the compiler's script
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"abumi/bench/corpus"
	"abumi/internal/core/scan"
)

//go:embed typescript.cjs
var compilerScript string

func typescriptOracle() oracle {
	return oracle{
		language: "typescript", tool: "tsc", edges: typescriptEdges, recall: 0.999, precision: 0.999,
		corpora: []corpus.Package{corpus.Effect(), corpus.Tarball("rxjs", "7.8.2"), corpus.Tarball("three", "0.180.0"), corpus.Monaco()},
	}
}

// typescriptEdges compares import with import: its line, specifier, kind and target.
// Where the compiler cannot know the target, it compares the rest: for an asset,
// and for a package's name in a project that is not installed.
func typescriptEdges(ctx context.Context, in input) (ours, theirs edgeSet, err error) {
	var files []string
	var edges []scan.Edge
	for _, f := range in.files {
		if isScript(f.Path) {
			files, edges = append(files, f.Path), append(edges, f.Edges...)
		}
	}
	compiled, err := askCompiler(ctx, in, files)
	if err != nil {
		return nil, nil, err
	}
	ours, theirs = edgeSet{}, edgeSet{}
	for _, e := range compiled {
		theirs.add(describeImport(e), e.Target)
	}
	_, notInstalled := os.Stat(filepath.Join(in.root, "node_modules"))
	for _, e := range edges {
		unknowable := !isScript(e.Target) || notInstalled != nil && !strings.HasPrefix(e.Import, ".")
		if unknowable && theirs[edge{describeImport(e), ""}] {
			e.Target = ""
		}
		ours.add(describeImport(e), e.Target)
	}
	return ours, theirs, nil
}

func askCompiler(ctx context.Context, in input, files []string) (edges []scan.Edge, err error) {
	modules, err := in.store.Path(ctx, corpus.NodeTool("typescript", "5.9.3"))
	if err != nil {
		return nil, err
	}
	scratch, leave, err := corpus.Workplace("")
	if err != nil {
		return nil, err
	}
	defer leave()
	list := filepath.Join(scratch, "files")
	if err := os.WriteFile(list, []byte(strings.Join(files, "\n")), 0o600); err != nil {
		return nil, err
	}
	out, err := corpus.Run(ctx, in.root, nil, "node", "--eval", compilerScript, filepath.Join(modules, "typescript"), list)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(out, &edges)
	return edges, err
}

func describeImport(e scan.Edge) string {
	return fmt.Sprintf("%s:%d %s %q", e.File, e.Line, e.Kind, e.Import)
}

func isScript(file string) bool {
	return slices.Contains([]string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"}, path.Ext(file))
}

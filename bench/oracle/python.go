package oracle

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"abumi/bench/corpus"
	"abumi/internal/core/scan"
)

func pythonOracle() oracle {
	return oracle{
		language: "python", tool: "ruff", edges: pythonEdges, recall: 0.999, precision: 0.999,
		corpora: []corpus.Package{
			corpus.Django(),
			corpus.Sympy(),
			corpus.Wheel("sqlalchemy", "2.0.44"),
			corpus.Wheel("pandas", "2.3.3"),
			corpus.Wheel("apache-airflow-core", "3.1.0"),
		},
	}
}

// pythonEdges compares file with file. It leaves out what ruff does not look for:
// calls of import_module, notebooks, and modules that are not Python source.
func pythonEdges(ctx context.Context, in input) (ours, theirs edgeSet, err error) {
	bin, err := in.store.Path(ctx, corpus.Ruff())
	if err != nil {
		return nil, nil, err
	}
	out, err := corpus.Run(ctx, in.root, nil, filepath.Join(bin, "ruff"), "analyze", "graph", "--isolated", "--preview", "--target-version", "py314")
	if err != nil {
		return nil, nil, err
	}
	var imports map[string][]string
	if err := json.Unmarshal(out, &imports); err != nil {
		return nil, nil, err
	}
	ours, theirs = edgeSet{}, edgeSet{}
	for file, targets := range imports {
		for _, target := range targets {
			// ruff gives a module's stub beside its source; abumi gives the module once.
			twin := strings.HasSuffix(target, ".pyi") && slices.Contains(targets, strings.TrimSuffix(target, "i"))
			if isPythonSource(file) && !twin {
				theirs.add(filepath.ToSlash(file), filepath.ToSlash(target))
			}
		}
	}
	for _, f := range in.files {
		for _, e := range f.Edges {
			if e.Kind != scan.Dynamic && isPythonSource(f.Path) && isPythonSource(e.Target) {
				ours.add(f.Path, e.Target)
			}
		}
	}
	return ours, theirs, dropStandard(ctx, in, ours, theirs)
}

// dropStandard takes out a known mistake of ruff's. For some files it searches the
// package's own folder, and so takes "import io" in pandas for pandas.io. Python
// itself says which names are the standard library's.
func dropStandard(ctx context.Context, in input, ours, theirs edgeSet) error {
	out, err := corpus.Run(ctx, "", nil, "python3", "-I", "-c", "import sys; print(*sys.stdlib_module_names)")
	standard := strings.Fields(string(out))
	for _, f := range in.files {
		pkg, _, _ := strings.Cut(f.Path, "/")
		for _, e := range f.Edges {
			if mistake := (edge{f.Path, pkg + "/" + e.External + "/__init__.py"}); !ours[mistake] && slices.Contains(standard, e.External) {
				delete(theirs, mistake)
			}
		}
	}
	return err
}

func isPythonSource(file string) bool {
	return strings.HasSuffix(file, ".py") || strings.HasSuffix(file, ".pyi")
}

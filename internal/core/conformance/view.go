package conformance

import (
	"bytes"
	"context"
	"slices"

	"abumi/internal/core/conformance/baseline"
	"abumi/internal/core/graph"
	"abumi/internal/core/rule"
	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// view is one state of the code under an engine's rules. A change has two.
type view struct {
	*engine
	scanner *graph.Scanner
	tree    tree.Tree
	graph   *graph.Graph // nil until all of it is needed

	excuses map[string][]*excuse
	waived  int
	// earlier returns the waivers that a file had before the change. It is nil if there is no change.
	earlier func(path string) []*excuse
}

func (e *engine) view(s *graph.Scanner) *view {
	return &view{engine: e, scanner: s, tree: s.Tree(), excuses: map[string][]*excuse{}}
}

// scanAll readies v.graph.
func (v *view) scanAll(ctx context.Context) (err error) {
	if v.graph != nil {
		return nil
	}
	if v.graph, err = v.scanner.All(ctx); err == nil && len(v.places) == 0 { // sized at once, they need not grow
		v.places, v.ends = make(map[string]*place, len(v.graph.Files)), make(map[*graph.File][]*place, len(v.graph.Files))
	}
	return err
}

// file returns the source file at path, or nil if the whole graph would have none.
func (v *view) file(path string) *graph.File {
	if v.graph != nil {
		return v.graph.File(path)
	}
	if graph.LanguageOf(path) == nil || v.tree.Ignored(path) {
		return nil
	}
	f, _ := v.scanner.File(path) // a skipped file is named where it is asked about
	return f
}

// files returns the source files among paths.
func (v *view) files(paths []string) []*graph.File {
	files := make([]*graph.File, 0, len(paths))
	var ahead []*graph.File // paths and the graph are in the same order, which saves most look-ups
	if v.graph != nil {
		ahead = v.graph.Files
	}
	for _, p := range paths {
		if len(ahead) > 0 && ahead[0].Path == p {
			files, ahead = append(files, ahead[0]), ahead[1:]
		} else if f := v.file(p); f != nil {
			files = append(files, f)
		}
	}
	return files
}

// readText returns a file's content, or nil if it is missing, binary or too large.
func readText(t tree.Tree, path string) []byte {
	data, _, err := tree.ReadInto(t, path, nil, graph.MaxFileSize)
	if err != nil {
		return nil
	}
	if data = scan.Text(data); graph.LanguageOf(path) == nil && bytes.IndexByte(data, 0) >= 0 {
		return nil
	}
	return slices.Grow(data, 1) // an empty file is not nil
}

// sees reports whether a rule looks at the file. f is nil unless that is source code.
func sees(r *rule.Rule, p *place, f *graph.File) bool {
	return r.Check.Scope().Has(&p.Node) && r.Sees(&p.Node, f)
}

// judgeFiles finds the violations that stand in the files, all but cycles. The files must exist and not be ignored.
func (v *view) judgeFiles(ctx context.Context, paths []string) ([]violation, error) {
	found, err := v.judgeTexts(ctx, paths)
	if err != nil {
		return nil, err
	}
	for _, f := range v.files(paths) {
		found = v.judgeImports(f, found)
	}
	return append(found, v.judgeManifests(paths)...), nil
}

// judgeImports appends the violations among one file's imports.
func (v *view) judgeImports(f *graph.File, found []violation) []violation {
	from := v.at(f.Path)
	if len(from.scope) == 0 {
		return found
	}
	for edge, to := range v.imports(f) {
		for i := range common(from.scope, to.target) {
			r := v.record.Rules[i]
			c := r.Check.(rule.ImportCheck)
			breaks := func(to *place) bool {
				return c.Targets().Has(&to.Node) && !c.Allows(&from.Node, &to.Node) && r.SeesEdge(&from.Node, &to.Node, edge)
			}
			if !sees(r, from, f) || !breaks(to) {
				continue
			}
			blamed := to
			if whole := v.into(f, edge); whole != to && breaks(whole) {
				blamed = whole // to take one more name from it is then nothing new
			}
			found = v.add(found, atImport(r, edge, blamed.Name(), c.Explain(&from.Node, &blamed.Node)))
		}
	}
	return found
}

func atImport(r *rule.Rule, edge *scan.Edge, subject string, b rule.Breach) violation {
	b.File, b.Line, b.Column = edge.File, edge.Line, edge.Column
	return violation{rule: r, key: baseline.Key{Rule: r.Name, Where: edge.File, Subject: subject}, Breach: b}
}

// add appends a violation unless it is waived, or is the same as one that was just found on its line.
func (v *view) add(found []violation, next violation) []violation {
	for i := len(found) - 1; i >= 0 && found[i].Line == next.Line && found[i].File == next.File; i-- {
		if found[i].key == next.key {
			return found
		}
	}
	if x := v.excuseFor(next.rule, next.File, next.Line); x != nil {
		v.use(x, next.rule)
		return found
	}
	return append(found, next)
}

func stepOf(edge *scan.Edge) Step {
	return Step{File: edge.File, Line: edge.Line, Column: edge.Column, Imports: edge.Target + edge.External}
}

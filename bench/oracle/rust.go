package oracle

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf16"

	"abumi/bench/corpus"
)

func rustOracle() oracle {
	return oracle{
		language: "rust", tool: "rust-analyzer", edges: rustEdges, recall: 0.95,
		corpora: []corpus.Package{corpus.Crate("tokio", "1.47.1", "full"), corpus.Crate("regex-automata", "0.4.9")},
	}
}

// rustEdges compares file with file, among the files that the analyzer's configuration compiles.
// An edge of the analyzer's leads to the last module on a path, or to a macro called without an import.
func rustEdges(ctx context.Context, in input) (ours, theirs edgeSet, err error) {
	env, err := in.store.Path(ctx, corpus.Conda("rust", "1.95", "rust-src=1.95"))
	if err != nil {
		return nil, nil, err
	}
	bin := filepath.Join(env, "bin")
	out, err := corpus.Run(ctx, in.root, []string{"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH")},
		filepath.Join(bin, "rust-analyzer"), "lsif", ".")
	if err != nil {
		return nil, nil, err
	}
	names, err := readLSIF(out, in.root)
	if err != nil {
		return nil, nil, err
	}
	ours, theirs = edgeSet{}, edgeSet{}
	for _, f := range in.files {
		src, err := os.ReadFile(filepath.Join(in.root, f.Path))
		if err != nil {
			return nil, nil, err
		}
		for _, target := range namedFiles(string(src), names[f.Path]) {
			if target != f.Path && target != "" {
				theirs.add(f.Path, target)
			}
		}
		for _, e := range f.Edges {
			if e.Target != "" && len(names[f.Path]) > 0 && len(names[e.Target]) > 0 {
				ours.add(f.Path, e.Target)
			}
		}
	}
	return ours, theirs, nil
}

type position struct{ Line, Character int }

// rustName is one name in a file, as the analyzer has resolved it.
type rustName struct {
	start, end    position
	module, macro bool
	file          string // where it is defined; "" outside the corpus
}

// readLSIF returns the names in each file of an index.
func readLSIF(index []byte, root string) (map[string][]rustName, error) {
	type entry struct {
		ID, InV, OutV, Document int
		Label, URI, Property    string
		InVs                    []int
		Start, End              position
		Result                  json.RawMessage
	}
	vertices, contents := map[int]*entry{}, map[int][]int{}
	links := map[string]map[int]int{"next": {}, "textDocument/hover": {}, "textDocument/definition": {}, "item": {}}
	for line := range bytes.Lines(index) {
		e := new(entry)
		if err := json.Unmarshal(line, e); err != nil {
			return nil, err
		}
		switch {
		case e.Label == "contains":
			contents[e.OutV] = append(contents[e.OutV], e.InVs...)
		case links[e.Label] != nil:
			links[e.Label][e.OutV] = e.InV + e.Document // an edge has one or the other
		default:
			vertices[e.ID] = e
		}
	}
	relative := func(document int) string {
		if vertices[document] == nil {
			return ""
		}
		_, file, _ := strings.Cut(vertices[document].URI, filepath.ToSlash(root)+"/")
		return file
	}
	module := regexp.MustCompile("^[^-]*```rust\\\\n(pub\\S* (\\S+\\) )?)?(mod|extern crate) ")
	names := map[string][]rustName{}
	for document, ranges := range contents {
		for _, id := range ranges {
			set := links["next"][id]
			name := rustName{start: vertices[id].Start, end: vertices[id].End, file: relative(links["item"][links["textDocument/definition"][set]])}
			if hover := vertices[links["textDocument/hover"][set]]; hover != nil {
				name.module, name.macro = module.Match(hover.Result), bytes.Contains(hover.Result, []byte(`rust\nmacro_rules! `))
			}
			names[relative(document)] = append(names[relative(document)], name)
		}
	}
	return names, nil
}

// namedFiles returns the files that the paths and macro calls of src lead to.
func namedFiles(src string, names []rustName) []string {
	lines, starts := strings.SplitAfter(src, "\n"), []int{0}
	for _, line := range lines {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	offset := func(p position) int {
		units := utf16.Encode([]rune(lines[p.Line]))
		return starts[p.Line] + len(string(utf16.Decode(units[:min(p.Character, len(units))])))
	}
	modules, imported := map[int]bool{}, map[string]bool{}
	for _, n := range names {
		start, end := offset(n.start), offset(n.end)
		modules[start] = modules[start] || n.module
		imported[src[start:end]] = imported[src[start:end]] || n.macro && !strings.HasPrefix(src[end:], "!")
	}
	var files []string
	for _, n := range names {
		start, end := offset(n.start), offset(n.end)
		before := src[:start]
		switch {
		case n.start.Line != n.end.Line || strings.HasSuffix(before, "mod ") || strings.HasSuffix(before, "pub(") || strings.HasSuffix(before, "(in "):
		case n.module && endsPath(src, end, modules), n.macro && !imported[src[start:end]] && !strings.HasSuffix(before, "::"):
			files = append(files, n.file)
		}
	}
	return files
}

// endsPath reports whether a module that ends at offset i is the last one on some path.
func endsPath(src string, i int, modules map[int]bool) bool {
	if !strings.HasPrefix(src[i:], "::") {
		return true
	}
	if i += len("::"); !strings.HasPrefix(src[i:], "{") {
		return !modules[i]
	}
	for depth := 0; i < len(src); i++ {
		switch src[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return false
			}
		}
		if depth == 1 && (src[i] == '{' || src[i] == ',') {
			if item := len(src) - len(strings.TrimLeft(src[i+1:], " \t\r\n")); !modules[item] && src[item] != '}' && src[item] != '/' {
				return true
			}
		}
	}
	return false
}

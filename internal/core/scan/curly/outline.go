package curly

import (
	"cmp"
	"slices"
	"strings"

	"abumi/internal/core/scan"
)

type decl struct {
	at   int
	kind scan.DeclKind
}

// Declares notes for the outline that token i is the name of a type or function.
func (f *File) Declares(i int, kind scan.DeclKind) { f.decls = append(f.decls, decl{i, kind}) }

// Outline returns the file's spans and what was noted with Declares.
func (f *File) Outline() scan.Outline {
	out := scan.Outline{Spans: append([]scan.Span(nil), f.comments...)}
	for _, t := range f.tokens {
		if t.kind == String {
			out.Spans = append(out.Spans, scan.Span{Start: int(t.start), End: int(t.end)})
		}
	}
	slices.SortFunc(out.Spans, func(a, b scan.Span) int { return cmp.Compare(a.Start, b.Start) })
	slices.SortFunc(f.decls, func(a, b decl) int { return cmp.Compare(a.at, b.at) })
	for _, d := range slices.Compact(f.decls) {
		line, column := f.place(d.at)
		out.Decls = append(out.Decls, scan.Decl{Name: strings.Clone(f.Text(d.at)), Kind: d.kind, Line: line, Column: column})
	}
	return out
}

// Doc returns the prose of the comments before token i that open with one of the marks.
// It leaves out a licence header written in the same style.
func (f *File) Doc(i int, marks ...string) string {
	var lines []string
	for _, c := range f.comments {
		if i < len(f.tokens) && c.Start > int(f.tokens[i].start) {
			break
		}
		for _, mark := range marks {
			body, ok := strings.CutPrefix(f.src[c.Start:c.End], mark)
			if !ok || strings.Contains(body, "Copyright") || strings.Contains(body, "Licensed ") {
				continue
			}
			for line := range strings.SplitSeq(strings.TrimSuffix(body, "*/"), "\n") {
				if mark[1] == '*' {
					line = strings.TrimLeft(line, " \t*")
				}
				lines = append(lines, strings.TrimSpace(line))
			}
		}
	}
	return strings.Clone(strings.TrimSpace(strings.Join(lines, "\n")))
}

package golang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"

	"abumi/internal/core/scan"
)

func outline(file string, src []byte) scan.Outline {
	var o scan.Outline
	l := lexer{src: src}
	for l.step(); l.kind != end; l.step() {
		if l.kind == comment || l.kind == quoted {
			o.Spans = append(o.Spans, scan.Span{Start: l.start, End: l.end, Comment: l.kind == comment})
		}
	}

	// The parser gives what it could read beside any error.
	parsed, _ := parser.ParseFile(token.NewFileSet(), file, src, parser.ParseComments|parser.SkipObjectResolution)
	o.Doc = strings.TrimSpace(parsed.Doc.Text())
	if strings.HasPrefix(o.Doc, "Copyright") || strings.HasPrefix(o.Doc, "Code generated") {
		o.Doc = "" // a header that lacks the blank line after it
	}
	lines := scan.NewLines(src)
	declare := func(name *ast.Ident, kind scan.DeclKind) {
		if name.Name != "_" && name.Name != "" {
			line, column := lines.At(int(name.Pos() - parsed.FileStart))
			o.Decls = append(o.Decls, scan.Decl{Name: name.Name, Kind: kind, Line: line, Column: column})
		}
	}
	ast.Inspect(parsed, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.TypeSpec:
			declare(n.Name, scan.TypeDecl)
		case *ast.FuncDecl:
			declare(n.Name, scan.FuncDecl)
			o.Main = o.Main || n.Name.Name == "main" && n.Recv == nil && parsed.Name.Name == "main"
		}
		return true
	})
	o.Main = o.Main && !buildsOnlyByName(parsed)
	return o
}

// buildsOnlyByName reports whether the file is a script for go run, such as a generator, and so no program of the project's.
func buildsOnlyByName(file *ast.File) bool {
	for _, group := range file.Comments {
		for _, c := range group.List {
			if c.Pos() < file.Package && strings.TrimSpace(c.Text) == "//go:build ignore" {
				return true
			}
		}
	}
	return false
}

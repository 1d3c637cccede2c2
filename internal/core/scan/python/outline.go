package python

import (
	"path"
	"strings"

	"abumi/internal/core/scan"
)

func outline(file string, src []byte) scan.Outline {
	o := scan.Outline{Main: path.Base(file) == "__main__.py"}
	if !isNotebook(file) {
		o.Doc = docstring(src)
	}
	lines := scan.NewLines(src)
	for _, c := range chunks(file, src) {
		l := lexer{src: c.code}
		for atStart := true; l.end < len(l.src); atStart = l.kind == newline {
			switch l.step(); {
			case l.kind == comment || l.kind == quoted:
				o.Spans = append(o.Spans, scan.Span{Start: c.inFile(l.start), End: c.inFile(l.end), Comment: l.kind == comment})
			case atStart && l.is("if"):
				o.Main = o.Main || testsMain(l)
			case l.kind == word:
				if name, kind := declared(l, atStart); kind != "" {
					line, column := lines.At(c.inFile(name.start))
					o.Decls = append(o.Decls, scan.Decl{Name: string(name.text()), Kind: kind, Line: line, Column: column})
				}
			}
		}
	}
	return o
}

// declared returns the name that follows a def, a class or the type of an alias.
func declared(l lexer, atStart bool) (name lexer, kind scan.DeclKind) {
	switch {
	case l.accept("def"):
		kind = scan.FuncDecl
	case l.accept("class"):
		kind = scan.TypeDecl
	case atStart && l.accept("type"):
		after := l
		if after.next(); after.is("=") || after.is("[") && !l.is("in") {
			kind = scan.TypeDecl
		}
	}
	if l.kind != word {
		return l, ""
	}
	return l, kind
}

// testsMain reports whether the if statement is `if __name__ == "__main__"`.
func testsMain(l lexer) bool {
	l.next()
	l.accept("(")
	if !l.accept("__name__") || !l.accept("=") || !l.accept("=") {
		return false
	}
	value, _ := l.content()
	return string(value) == "__main__"
}

func docstring(src []byte) string {
	l := lexer{src: src}
	l.next()
	l.skipNewlines()
	body, ok := l.content()
	if !ok {
		return ""
	}
	var doc strings.Builder
	for line := range strings.Lines(string(body)) {
		doc.WriteString(strings.TrimSuffix(strings.TrimSpace(line), `\`) + "\n")
	}
	return strings.TrimSpace(doc.String())
}

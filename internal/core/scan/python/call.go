package python

import (
	"strings"

	"abumi/internal/core/scan"
)

// fromModule is the form of a call whose relative name starts from the calling module itself, by __name__.
const fromModule = 1

func (r *reader) callsImport() bool {
	return r.is("import_module") || r.is("__import__") || r.isAny(r.callNames)
}

// call reads import_module or __import__ with a literal name, through a copy of the lexer.
func (r *reader) call() {
	l := r.lexer
	if l.next(); !l.accept("(") {
		return
	}
	l.startArgument("name")
	start := l.start
	name, ok := l.moduleLiteral()
	if !ok {
		return
	}
	imp := scan.Import{Spec: name, Kind: scan.Dynamic}
	if strings.HasPrefix(name, ".") && l.accept(",") {
		l.startArgument("package")
		if l.is("__name__") {
			imp.Form = fromModule
		} else if anchor, ok := l.moduleLiteral(); ok {
			imp.Spec = absolute(anchor, name)
		} else if !l.is("__package__") && !l.is("__spec__") {
			return // the package is computed, and so the module is
		}
	}
	r.add(imp, start)
}

func (l *lexer) startArgument(keyword string) {
	l.skipNewlines()
	if ahead := *l; ahead.accept(keyword) && ahead.accept("=") {
		*l = ahead
	}
}

// moduleLiteral reads an argument that is one string, and that could name a module.
func (l *lexer) moduleLiteral() (string, bool) {
	name, ok := l.content()
	for _, c := range name {
		ok = ok && (scan.IsWordByte(c) || c == '.' || c == '-')
	}
	if !ok || len(name) == 0 {
		return "", false
	}
	l.next()
	l.skipNewlines()
	return string(name), l.is(",") || l.is(")")
}

// absolute applies a relative name to the package anchor.
func absolute(anchor, relative string) string {
	rest := strings.TrimLeft(relative, ".")
	parts := strings.Split(anchor, ".")
	parts = parts[:max(0, len(parts)+1-(len(relative)-len(rest)))]
	return strings.Trim(strings.Join(append(parts, rest), "."), ".")
}

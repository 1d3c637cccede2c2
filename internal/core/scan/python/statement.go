package python

import (
	"slices"

	"abumi/internal/core/scan"
)

// plain reads "import a.b as c, d".
func (r *reader) plain() {
	for more := true; more; more = r.is(",") {
		r.next()
		start := r.start
		if name := r.dotted(); name != "" {
			r.add(scan.Import{Spec: name, Kind: scan.Static}, start)
		}
		if r.accept("as") && r.kind == word {
			r.next()
		}
	}
}

// from reads "from .a import (b as c, d)".
func (r *reader) from() {
	r.next()
	start := r.start
	imp := scan.Import{Spec: r.dotted(), Kind: scan.Static}
	if !r.accept("import") || imp.Spec == "" {
		return
	}
	advance := r.next
	if r.is("(") {
		advance = r.nextInList
		advance()
	}
	imp.Names = r.names(advance)
	r.add(imp, start)
}

// names reads the list of a from import.
func (r *reader) names(advance func()) []string {
	var names []string
	for r.kind == word {
		name := string(r.text())
		names = append(names, name)
		if advance(); r.is("as") {
			if advance(); r.kind == word {
				r.rename(name, string(r.text()))
				advance()
			}
		}
		if !r.is(",") {
			break
		}
		advance()
	}
	return names
}

// nextInList passes over line breaks, except one before a statement that shows the list to be unclosed.
func (r *reader) nextInList() {
	for r.next(); r.kind == newline && !startsImport(r.src[r.end:]); {
		r.next()
	}
}

// maxRenames keeps the work for each word constant.
const maxRenames = 8

func (r *reader) rename(name, alias string) {
	switch {
	case name == alias || len(r.flagNames)+len(r.callNames) >= maxRenames:
	case name == flag:
		r.flagNames = append(r.flagNames, alias)
	case name == "import_module":
		r.callNames = append(r.callNames, alias)
	}
}

func (l *lexer) isAny(names []string) bool { return slices.ContainsFunc(names, l.is) }

// dotted reads a module's name, with any leading dots.
func (l *lexer) dotted() string {
	name := make([]byte, 0, 64)
	for wordMayFollow := true; l.is(".") || wordMayFollow && l.kind == word && !l.is("import"); l.next() {
		name = append(name, l.text()...)
		wordMayFollow = l.kind != word
	}
	return string(name)
}

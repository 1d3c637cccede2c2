package jvm

import (
	"path"
	"strings"

	"abumi/internal/core/scan/curly"
	"abumi/internal/core/scan/symbol"
)

type kotlinReader struct {
	*reader
	declared   map[int]bool // tokens that declare a name rather than use one
	companions map[int]bool // the bodies of companion objects
	facade     bool         // the file has functions or properties outside any class
}

func readKotlin(file string, src []byte) *reader {
	r := kotlinReader{reader: newReader(curly.Kotlin, src), declared: map[int]bool{}, companions: map[int]bool{}}
	facade := strings.TrimSuffix(path.Base(file), path.Ext(file)) + "Kt"
	for i := 0; i < r.Len(); {
		next := i + 1
		switch kind := r.Kind(i); {
		case r.Word(i, "package"):
			next = r.readPackage(i)
		case kind == curly.Keyword && r.Kind(i-1) != curly.Colons:
			r.declaration(i)
		case kind == '{':
			r.lambdaParameters(i)
		case kind != curly.Ident || r.declared[i]:
		case r.Text(i) == "import" && r.Up(i) < 0 && (r.StartsLine(i) || r.Kind(i-1) == ';'):
			next = r.readImport(i+1, formSingle)
		case r.Text(i) == "JvmName" && r.Text(i-2) == "file" && r.Kind(i+2) == curly.String:
			facade = strings.Trim(r.Text(i+2), `"`)
		default:
			r.name(i)
		}
		i = next
	}
	if r.facade && facade != "" {
		// The class under which Java sees them.
		name := strings.ToUpper(facade[:1]) + strings.ReplaceAll(facade[1:], ".", "_")
		r.Symbols = append(r.Symbols, &symbol.Symbol{Scope: r.pkg, Name: name, Kind: symbol.Type})
	}
	return r.reader
}

func (r *kotlinReader) name(i int) {
	before, after, up := r.Kind(i-1), r.Kind(i+1), r.Up(i)
	starts := r.StartsItem(i)
	switch {
	case before == '.', before == curly.Colons && r.Touches(i-1) && (r.Kind(i-2) == curly.Ident || r.Kind(i-2) == curly.Keyword || r.Kind(i-2) == '>'):
		r.add(i, formMember)
	case before == '@' && r.Touches(i-1) && r.Kind(i-2) == curly.Keyword, after == '@' && r.Touches(i+1): // a label
	case before == '@' && after == ':': // the target of an annotation
	case starts && after == '=' && r.Kind(up) == '(': // a named argument
	case r.Kind(up) == '(' && after == ':', r.Word(up-1, "for") && r.Word(i+1, "in"):
		r.declareValue(i, up, r.declarationEnd(r.Next(up)))
	case r.Kind(up) == '(' && (r.Word(up-1, "val") || r.Word(up-1, "var") || r.Word(up-2, "for") && r.Kind(up-1) == '(') && starts:
		outer := r.Up(up)
		if r.Kind(outer) == '(' {
			outer = r.Up(outer)
		}
		r.declareValue(i, up, r.Pair(outer))
	case r.enums[up] && (starts || r.StartsLine(i) && (r.Kind(i-2) == '@' || before == ')')) && r.isEntry(i):
		r.declareValue(i, up, r.Pair(up))
	default:
		r.reference(i)
	}
}

// isEntry reports whether the name at i is followed by what follows an entry of an enum.
func (r *kotlinReader) isEntry(i int) bool {
	next := i + 1
	for r.Kind(next) == '(' || r.Kind(next) == '{' {
		next = r.Next(next)
	}
	return r.Kind(next) == ',' || r.Kind(next) == ';' || r.Kind(next) == '}'
}

func (r *kotlinReader) add(i int, form uint8) {
	r.uses = append(r.uses, use{at: i, end: i + 1, form: form})
}

// reference records a name that no receiver precedes.
func (r *kotlinReader) reference(i int) {
	word := r.Text(i)
	if softKeyword(word) && r.Kind(i+1) != '.' && r.Kind(i+1) != '(' || word == "it" {
		return
	}
	after, _ := r.Angles(i + 1)
	end := r.Chain(i, '.')
	switch {
	case curly.Capital(word):
		r.add(i, formName)
	case r.isInfix(i):
		r.add(i, formMember)
	case (r.Kind(after) == '(' || r.Kind(after) == '{' || r.Kind(after+1) == '@') && !r.StartsLine(after), r.Kind(i-1) == curly.Colons:
		r.add(i, formCall)
	default:
		r.add(i, formName)
		if end > i+1 {
			r.addPath(i, end)
		}
	}
}

// addPath records a chain of names up to its first type, since it may start with a package.
func (r *kotlinReader) addPath(i, end int) {
	u := use{at: i, end: end, form: formPath}
	for j := end - 1; j > i; j -= 2 {
		if curly.Capital(r.Text(j)) {
			u.end = j + 1
		}
	}
	switch r.Text(i - 1) {
	case ":", "@", "is", "as":
		if elvis := r.Kind(i-2) == '?' && r.Touches(i-1); !elvis && curly.Capital(r.Text(u.end-1)) {
			u.form, u.typed = formTypePath, true
		}
	}
	r.uses = append(r.uses, u)
}

// isInfix reports whether the name at i stands between two operands.
func (r *kotlinReader) isInfix(i int) bool {
	switch r.Kind(i - 1) {
	case curly.Ident:
		return !r.StartsLine(i) && !softKeyword(r.Text(i-1)) && r.Kind(i-2) != '@'
	case curly.Number, ']':
		return !r.StartsLine(i)
	case curly.String:
		return !r.StartsLine(i) && !r.Touches(i) && !strings.HasSuffix(r.Text(i-1), "{")
	case ')':
		return !r.StartsLine(i) && r.Kind(r.Pair(i-1)-1) != curly.Keyword
	}
	return false
}

// lambdaParameters declares the names before the arrow of the lambda that opens at i, if it is one.
func (r *kotlinReader) lambdaParameters(i int) {
	if r.Word(i-1, "when") || r.Kind(i-1) == ')' && r.Word(r.Pair(i-1)-1, "when") {
		return
	}
	arrow := i + 1
	for ; r.Kind(arrow) != curly.Arrow; arrow++ {
		if kind := r.Kind(arrow); arrow > i+2*curly.MaxDepth || kind != curly.Ident && !strings.ContainsRune(",:.<>?*()", rune(kind)) {
			return
		}
	}
	for j := i + 1; j < arrow; j++ {
		if before := r.Kind(j - 1); r.Kind(j) == curly.Ident && !curly.Capital(r.Text(j)) && (before == '{' || before == '(' || before == ',') {
			r.declareValue(j, i, r.Pair(i))
		}
	}
}

func softKeyword(word string) bool {
	switch word {
	case "abstract", "actual", "annotation", "by", "catch", "companion", "const", "constructor", "crossinline", "data", "enum",
		"expect", "external", "final", "finally", "infix", "init", "inline", "inner", "internal", "lateinit", "noinline", "open",
		"operator", "out", "override", "private", "protected", "public", "reified", "sealed", "suspend", "tailrec", "vararg", "where":
		return true
	}
	return false
}

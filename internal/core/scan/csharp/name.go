package csharp

import (
	"strings"

	"abumi/internal/core/scan/curly"
	"abumi/internal/core/scan/symbol"
)

// name reads the name at i. Types and members are both capitalised in C#, so only its position tells them apart.
func (r *reader) name(i int) int {
	word, up := r.Text(i), r.Up(i)
	switch before := r.Kind(i - 1); {
	case before == '.':
		if after, _ := r.Angles(i + 1); r.Kind(after) == '(' {
			r.add(i, word, formCall)
		}
		return i + 1
	case before == curly.Colons, before == curly.Arrow:
		return i + 1
	case word == "record" && r.Kind(i+1) == curly.Ident && r.Kind(i+2) != '=':
		return r.typeDeclaration(i + 1)
	case word == "extension":
		r.extensionBlock(i)
	case r.enums[up] && (r.StartsItem(i) || before == ']'):
		if owner := r.Owner(up); owner != nil {
			owner.Statics = append(owner.Statics, word)
		}
		return i + 1
	}
	start, mark := i, uint8(0)
	if r.Kind(i+1) == curly.Colons {
		start, mark = i+2, global
	}
	spec, end := r.path(start)
	dotted := strings.Contains(spec, ".")
	switch form, ok := r.position(i, end); {
	case spec == "", contextual(spec):
	case !dotted && r.isDeclared(i, end):
		return r.declared(i)
	case ok:
		r.add(i, spec, form|mark)
	case dotted && r.FollowsType(i) && r.Owner(up) != nil: // a member that names its interface
		iface, _ := symbol.Split(spec)
		r.add(i, iface, formType|mark)
		r.types.DeclareTypeParameters(r.File, r.Chain(i, '.'), r.memberStart(i), r.End(i))
	case dotted:
		r.add(i, spec, formAccess|mark)
	case r.Variable(i):
		r.values.DeclareVariable(r.File, i)
	}
	return i + 1
}

func (r *reader) isDeclared(i, end int) bool {
	if r.Kind(i-1) == ',' { // int a, B;
		return r.Owner(r.Up(i)) != nil && i >= r.typesUntil && i >= r.list.until && (r.Kind(end) == '=' || r.Kind(end) == ';' || r.Kind(end) == ',')
	}
	switch r.Kind(end) {
	case '(', '{', '=', ';', ',', ')', ']', ':', curly.FatArrow:
		return r.FollowsType(i)
	case curly.Keyword:
		return r.FollowsType(i) && !r.Word(end, "this") && !r.Word(end, "operator")
	}
	return false
}

// position says whether the names from i up to end stand where a type can, and in which form.
func (r *reader) position(i, end int) (form uint8, ok bool) {
	before, up := r.Kind(i-1), r.Up(i)
	if r.attributes[up] && (r.StartsItem(i) || before == ':') {
		return formAttribute, r.Kind(end) != ':'
	}
	if r.isType(i, end) {
		return formType, true
	}
	switch r.Text(i - 1) {
	case "is", "not", "or", "and", "case":
		return formPattern, before == curly.Keyword
	case "(":
		if r.Text(i-2) == "nameof" {
			return formPattern, true
		}
	}
	return formPattern, r.Kind(up) == '{' && r.Word(up-1, "switch") && r.StartsItem(i)
}

func (r *reader) isType(i, end int) bool {
	before, up, after := r.Kind(i-1), r.Up(i), r.AfterType(end)
	if i < r.typesUntil || i < r.list.until && up == r.list.up && (before == ':' || before == ',') {
		return true
	}
	switch r.Text(i - 1) {
	case "new", "as", "operator", "stackalloc":
		return true
	case "(":
		switch r.Text(i - 2) {
		case "typeof", "default", "sizeof", "catch":
			return true
		}
	}
	switch r.Kind(after) {
	case curly.Ident:
		return !r.startsClause(after)
	case curly.Keyword:
		return r.Word(after, "this") || r.Word(after, "operator") || r.isContextualName(after)
	case ',', ')': // a cast, or a tuple
		return r.Kind(up) == '(' && r.StartsItem(i) && r.Cast(up+1, r.Pair(up))
	}
	return false
}

// startsClause reports whether the word at i goes on with a query, as in "from a in Items join b".
func (r *reader) startsClause(i int) bool {
	switch r.Text(i) {
	case "from", "join", "let", "group":
		return r.Kind(i+1) == curly.Ident || r.Word(i+1, "new")
	}
	return false
}

// isContextualName reports whether a word that the lexer reserves names a variable here, as in "User by,".
func (r *reader) isContextualName(i int) bool {
	kind := r.Kind(i + 1)
	return (kind == ',' || kind == ')' || kind == '=') && r.Text(i) != "ascending" && r.Text(i) != "descending"
}

// opensAttributes tells the bracket at i from that of an index or a collection.
func (r *reader) opensAttributes(i int) bool {
	switch r.Kind(i - 1) {
	case curly.None, ';', '{', '}', '(', ',', '<':
	case ']':
		return r.attributes[r.Pair(i-1)]
	default:
		return false
	}
	after := r.Kind(r.Next(i))
	return after == curly.Ident || after == curly.Keyword || after == '[' || after == '(' || after == curly.None
}

func contextual(word string) bool {
	switch word {
	case "var", "async", "partial", "yield", "dynamic", "required", "scoped", "record", "global", "nint", "nuint":
		return true
	}
	return false
}

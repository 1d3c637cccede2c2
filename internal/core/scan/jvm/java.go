package jvm

import (
	"path"

	"abumi/internal/core/scan"
	"abumi/internal/core/scan/curly"
	"abumi/internal/core/scan/symbol"
)

type javaReader struct {
	*reader
	typesUntil int // every name before this token is a type
}

func readJava(file string, src []byte) *reader {
	r := javaReader{reader: newReader(curly.Java, src)}
	inModule := path.Base(file) == "module-info.java"
	for i := 0; i < r.Len(); {
		switch kind := r.Kind(i); {
		case kind == curly.Keyword:
			i = r.keyword(i)
		case kind == curly.Ident && inModule:
			i = r.directive(i)
		case kind == curly.Ident:
			i = r.name(i)
		case kind == '<':
			r.angles(i)
			i++
		default:
			i++
		}
	}
	return r.reader
}

// keyword and the methods like it return the token at which to go on.
func (r *javaReader) keyword(i int) int {
	switch r.Text(i) {
	case "package":
		return r.readPackage(i)
	case "import":
		switch {
		case r.Word(i+1, "static"):
			return r.readImport(i+2, formSingle)
		case r.Text(i+1) == "module" && r.Kind(i+2) == curly.Ident:
			return r.readImport(i+2, formModule)
		}
		return r.readImport(i+1, formSingle)
	case "class", "interface", "enum":
		if r.Kind(i-1) != '.' && r.Kind(i+1) == curly.Ident {
			return r.typeDeclaration(i + 1)
		}
	case "throws":
		r.typesUntil = r.Stop(i)
	}
	return i + 1
}

// directive reads a line of module-info.java.
func (r *javaReader) directive(i int) int {
	switch r.Text(i) {
	case "open", "uses", "provides", "with":
		r.typesUntil = r.Stop(i)
		return i + 1
	case "module":
		end := r.Chain(i+1, '.')
		r.packageAt = i
		r.Symbols = append(r.Symbols, &symbol.Symbol{Scope: moduleScope, Name: moduleKey(r.Join(i+1, end)), Kind: symbol.Module})
		return end
	case "requires":
		transitive := false
		for i++; r.Word(i, "static") || r.Text(i) == "transitive"; i++ {
			transitive = transitive || r.Kind(i) == curly.Ident
		}
		end := r.readImport(i, formRequires)
		if transitive && end > i {
			r.imports[len(r.imports)-1].Names = []string{"transitive"}
		}
		return end
	case "exports":
		if r.Kind(r.Chain(i+1, '.')) == ';' {
			return r.readImport(i+1, formExports)
		}
		return r.Stop(i)
	case "opens":
		return r.Stop(i)
	}
	return r.name(i)
}

func (r *javaReader) typeDeclaration(i int) int {
	body := r.Stop(i)
	r.declareType(i, body, "extends", "implements")
	r.types.DeclareTypeParameters(r.File, i+1, i, r.End(i))
	if r.Text(i-1) != "record" {
		r.typesUntil = body
	}
	return i + 1
}

// angles takes note of type arguments, and of the type parameters of a method.
func (r *javaReader) angles(i int) {
	if i < r.typesUntil {
		return
	}
	end, count := r.Angles(i)
	if count == 0 {
		return
	}
	switch before := r.Kind(i - 1); {
	case before == curly.Ident && r.Kind(i-2) != '@':
		if !curly.Capital(r.Text(i-1)) && !r.Touches(i) {
			return // a < B, C > d
		}
	case before != '.':
		r.types.DeclareTypeParameters(r.File, i, i, r.End(end))
	}
	r.typesUntil = end
}

func (r *javaReader) name(i int) int {
	end := r.Chain(i, '.')
	if before := r.Kind(i - 1); before == '.' || before == curly.Colons {
		return end
	}
	if end == i+1 {
		switch word := r.Text(i); {
		case word == "record" && r.Kind(end) == curly.Ident && (r.Kind(end+1) == '(' || r.Kind(end+1) == '<'):
			return r.typeDeclaration(end)
		case word == "var", word == "yield", word == "when", word == "permits", word == "sealed":
			return end
		}
	}
	typed := r.isType(i, end)
	switch {
	case curly.Capital(r.Text(i)) && (typed || end > i+1 || r.Kind(end) == '.' || r.Kind(end) == curly.Colons), typed && end == i+1:
		r.uses = append(r.uses, use{i, i + 1, formName, typed})
	case end > i+1:
		r.addPath(i, end, typed)
	case r.Kind(end) == '(' && r.FollowsType(i):
		r.method(i)
	case r.Variable(i), r.enums[r.Up(i)] && r.StartsItem(i):
		r.values.DeclareVariable(r.File, i)
	}
	return end
}

// addPath records a chain of names that starts in lower case, if a type could be among them.
func (r *javaReader) addPath(i, end int, typed bool) {
	for j := i + 2; j < end; j += 2 {
		if typed && (j == end-1 || curly.Capital(r.Text(j))) {
			r.uses = append(r.uses, use{i, j + 1, formTypePath, true})
			return
		}
		if curly.Capital(r.Text(j)) {
			r.uses = append(r.uses, use{i, j + 1, formPath, false})
			return
		}
	}
}

// isType reports whether only a type can stand where the names from i up to end do.
func (r *javaReader) isType(i, end int) bool {
	if i < r.typesUntil && r.Kind(r.Up(i)) != '(' || r.Kind(i-1) == '@' {
		return true
	}
	if r.Kind(i-1) == curly.Keyword {
		switch r.Text(i - 1) {
		case "new", "instanceof", "extends", "super", "implements":
			return true
		case "case":
			return r.Kind(r.AfterType(end)) == '(' || r.Kind(r.AfterType(end)) == curly.Ident
		}
	}
	if i < r.typesUntil && r.Kind(i-1) != '(' && r.Kind(i-1) != '=' && r.Kind(end) != '=' {
		return true
	}
	after := r.AfterType(end)
	switch r.Kind(after) {
	case curly.Ident:
		return r.Text(after) != "when"
	case '@':
		return !r.StartsLine(after)
	case '.', curly.Colons:
		return after > end
	case '|':
		return r.Word(r.Up(i)-1, "catch")
	case ')', '&':
		up := r.Up(i)
		return (i-1 == up || r.Kind(i-1) == '&') && r.Cast(up+1, r.Pair(up))
	}
	return false
}

func (r *javaReader) method(i int) {
	after, owner := r.Next(i+1), r.Owner(r.Up(i))
	if owner != nil && owner.Name == r.Text(i) {
		return
	}
	if r.Kind(after) == '{' || r.Word(after, "throws") || r.Word(after, "default") || r.Kind(after) == ';' && owner != nil {
		r.Declares(i, scan.FuncDecl)
		r.main = r.main || r.Text(i) == "main" && r.Word(i-1, "void") && !r.Modified(i, "private")
	}
}

package jvm

import (
	"abumi/internal/core/scan"
	"abumi/internal/core/scan/curly"
	"abumi/internal/core/scan/symbol"
)

// maxHeading is how many tokens are searched for the end of a declaration.
const maxHeading = 512

// declaration reads what the keyword at i declares, if anything.
func (r *kotlinReader) declaration(i int) {
	switch r.Text(i) {
	case "class", "interface", "object", "typealias":
		r.typeDeclaration(i)
	case "fun", "val", "var":
		r.callable(i)
	}
}

// startsDeclaration reports whether the token at i is the keyword of a named declaration.
func (r *kotlinReader) startsDeclaration(i int) bool {
	switch r.Text(i) {
	case "class", "interface", "typealias", "fun", "val", "var":
		return r.Kind(i) == curly.Keyword && r.Kind(i-1) != curly.Colons
	case "object":
		return r.Kind(i+1) == curly.Ident || r.Text(i-1) == "companion"
	}
	return false
}

// find returns the first token from i on, at its level, that is of the kind,
// starts another declaration or closes the level. No semicolon says where one ends.
func (r *kotlinReader) find(i int, kind curly.Kind) int {
	for range maxHeading {
		if k := r.Kind(i); k == kind || k == curly.None || k == '}' || k == ')' || r.startsDeclaration(i) {
			break
		}
		i = r.Next(i)
	}
	return i
}

// declarationEnd returns the last token of the declaration or statement in whose heading i stands.
func (r *kotlinReader) declarationEnd(i int) int {
	if r.Kind(i) == '{' {
		return r.Pair(i)
	}
	return r.find(i, curly.None) - 1
}

func (r *kotlinReader) typeDeclaration(keyword int) {
	i := keyword + 1
	body := r.find(i, '{')
	if r.Text(keyword-1) == "companion" {
		r.companions[body] = true
	}
	if r.Kind(i) != curly.Ident || r.StartsLine(i) {
		return
	}
	r.declared[i] = true
	s := r.declareType(i, body, ":")
	r.types.DeclareTypeParameters(r.File, i+1, i, r.declarationEnd(body))
	if r.Kind(body) != '{' {
		return
	}
	// Instances offer the properties that the constructor declares.
	for j := i; j < body; j++ {
		if (r.Word(j, "val") || r.Word(j, "var")) && r.Kind(j+1) == curly.Ident {
			s.Members = append(s.Members, r.Text(j+1))
		}
		if j > i+maxHeading {
			break
		}
	}
}

// callable reads a function or property: fun <T> Receiver<T>.name
func (r *kotlinReader) callable(keyword int) {
	start, generics := r.Angles(keyword + 1)
	i, receiver := r.callableName(start)
	end := r.declarationEnd(i)
	r.types.DeclareTypeParameters(r.File, keyword+1, keyword, end)
	if r.Kind(i) != curly.Ident {
		return
	}
	r.declared[i] = true
	s := &symbol.Symbol{Scope: r.pkg, Name: r.Text(i), Kind: symbol.Property}
	up := r.Up(keyword)
	if r.companions[up] {
		up = r.Up(up)
	}
	switch {
	case r.Word(keyword, "fun"):
		s.Kind = symbol.Function
		r.Declares(i, scan.FuncDecl)
		r.main = r.main || s.Name == "main" && (up < 0 || r.Modified(keyword, "JvmStatic") || r.Text(keyword-1) == "JvmStatic")
		if up >= 0 { // outside a class, an overload in another file counts as much
			r.functions.Declare(s.Name, up, r.Pair(up))
		}
	case r.Kind(up) == '(':
		r.declareValue(i, up, r.declarationEnd(r.Next(up)))
	default:
		r.values.Declare(s.Name, up, r.Pair(up))
		r.functions.Declare(s.Name, i+3, r.Pair(up)) // not in "val logger = logger()"
	}
	if r.Modified(keyword, "private") {
		if up < 0 && s.Kind == symbol.Function {
			r.functions.Declare(s.Name, up, r.Pair(up))
		}
		return
	}
	if owner := r.Owner(up); owner != nil {
		owner.Members = append(owner.Members, s.Name)
	}
	if up >= 0 {
		return
	}
	if i > start {
		s.Kind = symbol.Extension
		if receiver != "" && receiver != "Any" && (generics == 0 || !r.names(keyword+1, start, receiver)) {
			s.Bases = []string{receiver}
		}
	}
	r.Symbols, r.facade = append(r.Symbols, s), true
}

// callableName steps over a receiver at i. It returns the declared name's token, and the receiver's simple name.
func (r *kotlinReader) callableName(i int) (name int, receiver string) {
	for range curly.MaxDepth {
		next := r.Next(i)
		if r.Kind(i) != curly.Ident && r.Kind(i) != '(' {
			break
		}
		if next, _ = r.Angles(next); r.Kind(next) == '?' {
			next++
		}
		if r.Kind(next) != '.' {
			break
		}
		if r.Kind(i) == curly.Ident && r.Text(i) != "Companion" {
			receiver = r.Text(i)
		}
		i = next + 1
	}
	return i, receiver
}

// names reports whether the type parameters between two tokens declare name.
func (r *kotlinReader) names(i, end int, name string) bool {
	for ; i < end; i++ {
		if r.Text(i) == name && r.Kind(i-1) != ':' {
			return true
		}
	}
	return false
}

// declareValue declares a parameter or variable, which hides a function too, since it may be called.
func (r *kotlinReader) declareValue(i, from, to int) {
	r.declared[i] = true
	r.values.Declare(r.Text(i), from, to)
	if r.Kind(i+2) == '(' || r.Text(i+2) == "suspend" || r.Kind(i+3) == '.' || r.Kind(i+1) != ':' {
		r.functions.Declare(r.Text(i), from, to)
	}
}

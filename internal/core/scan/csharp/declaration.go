package csharp

import (
	"abumi/internal/core/scan"
	"abumi/internal/core/scan/curly"
	"abumi/internal/core/scan/symbol"
)

// typeDeclaration reads the type named at i.
func (r *reader) typeDeclaration(i int) int {
	name, after := r.generic(r.Text(i), i+1)
	up, body := r.Up(i), r.Stop(i)
	r.Declares(i, scan.TypeDecl)
	s := r.AddType(r.File, r.scope(), name, i, body, r.Modified(i, "file"))
	for _, at := range symbol.Supertypes(r.File, after, body, ":") {
		base, _ := r.path(at)
		s.Bases = append(s.Bases, base)
	}
	r.types.DeclareTypeParameters(r.File, i+1, i, r.End(i))
	r.enums[body] = r.Word(i-1, "enum")
	r.list.up, r.list.until = up, body
	if r.Modified(i, "partial") && r.Kind(body) == '{' {
		r.enter(s.FullName(), r.Pair(body)) // the other parts may nest types in it
	}
	from, to := r.Reach(r.File, i)
	r.types.Declare(name, from, to)
	return after
}

// declared reads the name at i, which follows a type.
func (r *reader) declared(i int) int {
	name, up := r.Text(i), r.Up(i)
	parameters, _ := r.Angles(i + 1)
	method := r.Kind(parameters) == '('
	owner := r.Owner(up)
	switch {
	case !method:
		r.values.DeclareVariable(r.File, i)
	case r.Modified(i, "delegate"):
		return r.typeDeclaration(i)
	default:
		r.types.DeclareTypeParameters(r.File, i+1, r.memberStart(i), r.End(i))
		if after := r.Next(parameters); r.Kind(after) == '{' || r.Kind(after) == curly.FatArrow || r.Word(after, "where") ||
			r.Kind(after) == ';' && owner != nil {
			r.Declares(i, scan.FuncDecl)
		}
	}
	if receiver, ok := r.extensions[up]; ok && method {
		r.addExtension(r.Owner(r.Up(up)), name, receiver)
	}
	switch {
	case owner == nil:
	case r.Modified(i, "static") || r.Modified(i, "const"):
		owner.Statics = append(owner.Statics, name)
		r.main = r.main || method && name == "Main"
		if this := r.skipAttributes(parameters + 1); method && r.Word(this, "this") {
			r.addExtension(owner, name, r.receiver(this+1, i+1))
		}
	case method && !r.Modified(i, "private"):
		owner.Members = append(owner.Members, name)
	}
	return i + 1
}

// memberStart returns the first token of the member named at i, since its return type sees its type parameters.
func (r *reader) memberStart(i int) int {
	for range 2 * curly.MaxDepth {
		if kind := r.Kind(i - 1); kind == ';' || kind == '{' || kind == '}' || kind == curly.None {
			break
		}
		i--
	}
	return i
}

func (r *reader) skipAttributes(i int) int {
	for r.Kind(i) == '[' || r.Word(i, "ref") || r.Word(i, "in") {
		i = r.Next(i)
	}
	return i
}

// receiver returns the simple name of the type at i, unless it is one of the type parameters at generics.
func (r *reader) receiver(i, generics int) []string {
	i = r.skipAttributes(i)
	name := r.Text(max(r.Chain(i, '.')-1, i))
	for end, _ := r.Angles(generics); generics < end; generics++ {
		if r.Text(generics) == name {
			return nil
		}
	}
	return []string{name}
}

// addExtension files a method of owner under its namespace, which is how a using brings it.
func (r *reader) addExtension(owner *symbol.Symbol, name string, receiver []string) {
	r.Symbols = append(r.Symbols, &symbol.Symbol{Scope: owner.Scope, Name: name, Kind: symbol.Extension, Bases: receiver})
}

// extensionBlock reads "extension<T>(Receiver r) {" at i, if that is what it is.
func (r *reader) extensionBlock(i int) {
	open, _ := r.Angles(i + 1)
	if body := r.Stop(i); r.Kind(open) == '(' && r.Kind(body) == '{' && r.Owner(r.Up(i)) != nil {
		r.extensions[body] = r.receiver(open+1, i+1)
		r.types.DeclareTypeParameters(r.File, i+1, i, r.Pair(body))
	}
}

// hasStatements reports whether the file has statements outside any type, which make it a program's start.
func (r *reader) hasStatements() bool {
	for i := 0; i < r.Len(); i = r.Next(r.Stop(i)) {
		for r.Kind(i) == '[' {
			i = r.Next(i)
		}
		if r.Text(i) == "global" || r.Word(i, "extern") || r.Word(i, "using") && r.Kind(i+1) != '(' && r.Text(i+1) != "var" {
			continue
		}
		for j, stop := i, r.Stop(i); j < stop; j = r.Next(j) {
			switch r.Text(j) {
			case "namespace", "class", "struct", "interface", "enum", "record", "delegate":
				return false
			}
		}
		return i < r.Len()
	}
	return false
}

package rust

import (
	"strings"

	"abumi/internal/core/scan"
	"abumi/internal/core/scan/curly"
)

type reader struct {
	*curly.File
	facts   scan.Facts
	modules []inline // the file itself, and the inline modules that are open
	main    bool

	tests     []scan.LineRange
	testUntil int // the tokens from here on lie past the latest item for tests
}

type inline struct {
	body int
	seen map[string]bool // the modules and macros that its code has named
}

func read(src []byte) *reader {
	r := &reader{File: curly.Scan(curly.Rust, src), modules: []inline{{-1, map[string]bool{}}}}
	for i := 0; i < r.Len(); {
		for i > r.Pair(r.module().body) {
			r.modules = r.modules[:len(r.modules)-1]
			r.add(i, "", formEnd)
		}
		switch r.Kind(i) {
		case curly.Keyword:
			i = r.keyword(i)
		case curly.Ident:
			i = r.name(i)
		case '#':
			r.attribute(i)
			i++
		default:
			i++
		}
	}
	return r
}

func facts(_ string, src []byte) scan.Facts {
	r := read(src)
	defer r.Close()
	return r.facts
}

func outline(_ string, src []byte) scan.Outline {
	r := read(src)
	defer r.Close()
	out := r.Outline()
	first := 0
	for r.Kind(first) == '#' && r.Kind(first+1) == '!' {
		first = r.Next(first + 2)
	}
	out.Main, out.Tests, out.Doc = r.main, r.tests, r.Doc(first, "//!", "/*!")
	return out
}

func (r *reader) module() *inline { return &r.modules[len(r.modules)-1] }

func (r *reader) add(at int, spec string, form uint8, names ...string) {
	if at < r.testUntil {
		form |= testOnly
	}
	imp := r.Import(at, spec, form)
	for _, name := range names {
		imp.Names = append(imp.Names, strings.Clone(name))
	}
	r.facts.Imports = append(r.facts.Imports, imp)
}

// addOnce adds a reference unless the module has one with the same key.
func (r *reader) addOnce(key string, at int, spec string, form uint8) {
	seen := r.module().seen
	if !seen[key] && at < r.testUntil {
		key += " in a test" // it must not stand in for a later one in other code
	}
	if !seen[key] {
		seen[key] = true
		r.add(at, spec, form)
	}
}

// keyword and the methods like it return the token at which to go on.
func (r *reader) keyword(i int) int {
	named := r.Kind(i+1) == curly.Ident
	switch r.Text(i) {
	case "use":
		flags, _ := r.heading(i)
		end, _ := r.useTree(i+1, "", flags&public)
		return end
	case "mod":
		if named {
			r.mod(i)
			return i + 2
		}
	case "extern":
		if r.Text(i+1) == "crate" && r.Kind(i+2) == curly.Ident {
			flags, _ := r.heading(i)
			return r.leaf(i+2, i+3, r.Text(i+2), formCrate|flags&public)
		}
	case "pub":
		if r.Kind(i+1) == '(' && r.Word(i+2, "in") {
			return r.Next(i + 1)
		}
	case "fn":
		if named {
			r.Declares(i+1, scan.FuncDecl)
			r.main = r.main || r.Text(i+1) == "main" && r.Up(i) < 0
		}
	case "struct", "enum", "trait", "type":
		if named {
			r.Declares(i+1, scan.TypeDecl)
		}
	}
	return i + 1
}

func (r *reader) name(i int) int {
	end, word := r.Chain(i, curly.Colons), r.Text(i)
	before := r.Kind(i - 1)
	switch {
	case before == '$' && word != "crate", before == '#', before == '.':
	case before == curly.Colons && (r.Kind(i-2) == curly.Ident || r.Kind(i-2) == '>' && r.Touches(i-1)):
	case end > i+1:
		if !curly.Capital(word) {
			r.path(i, end)
		}
	case word == "macro_rules" && r.Kind(i+2) == curly.Ident:
		r.facts.Defines = append(r.facts.Defines, r.Text(i+2)+"!")
		r.module().seen[r.Text(i+2)+"!"] = true
		return i + 3
	case word == "union" && r.Kind(end) == curly.Ident && (r.Kind(end+1) == '{' || r.Kind(end+1) == '<'):
		r.Declares(end, scan.TypeDecl)
	case r.Kind(end) != '!' || r.Pair(end+1) <= end+1:
	case word == "include" && r.Kind(end+2) == curly.String:
		r.add(end+2, unquote(r.Text(end+2)), formInclude)
	case !standardMacro(word):
		r.addOnce(word+"!", i, word+"!", formMacro)
	}
	if r.Kind(end) == '!' && r.Up(i) == r.module().body && r.Pair(end+1) > end+1 {
		r.addOnce("!", i, "", formOpaque)
	}
	return end
}

// path records a path in the code up to its first type, once for each module that it leads through.
func (r *reader) path(i, end int) {
	last := i + 2
	for last < end-1 && !curly.Capital(r.Text(last)) {
		last += 2
	}
	if r.Kind(i-1) == curly.Colons {
		i--
	}
	r.addOnce(r.Join(i, last), i, r.Join(i, last+1), formPath)
}

// unquote returns a string literal without its delimiters.
func unquote(literal string) string {
	_, rest, _ := strings.Cut(literal, `"`)
	text, _, _ := strings.Cut(rest, `"`)
	return strings.ReplaceAll(strings.ReplaceAll(text, `\\`, "/"), `\`, "/")
}

func standardMacro(name string) bool {
	switch name {
	case "assert", "assert_eq", "assert_ne", "cfg", "concat", "debug_assert", "debug_assert_eq", "env", "eprintln", "format",
		"format_args", "matches", "panic", "print", "println", "stringify", "todo", "unimplemented", "unreachable", "vec", "write", "writeln":
		return true
	}
	return false
}

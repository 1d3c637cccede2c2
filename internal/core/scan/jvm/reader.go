package jvm

import (
	"path"
	"strings"

	"abumi/internal/core/scan"
	"abumi/internal/core/scan/curly"
	"abumi/internal/core/scan/symbol"
)

// reader holds what the readers of Java and Kotlin gather. Each makes one pass for
// declarations and candidate uses; facts then drops the uses that a declaration hides.
type reader struct {
	*curly.File
	symbol.Declarations

	pkg       string
	packageAt int
	imports   []scan.Import
	uses      []use
	enums     map[int]bool // the bodies of enums
	main      bool

	types, values, functions curly.Shadows
}

// use is a name, or a chain of them up to end, that may refer to another file.
type use struct {
	at, end int
	form    uint8
	typed   bool // only a type can stand here, so no variable hides it
}

func newReader(d curly.Dialect, src []byte) *reader {
	return &reader{File: curly.Scan(d, src), packageAt: -1, enums: map[int]bool{}}
}

// readPackage reads the declaration whose keyword is at i, and returns the token after it.
func (r *reader) readPackage(i int) int {
	end := r.pathEnd(i + 1)
	r.pkg, r.packageAt = strings.Clone(r.Join(i+1, end)), i
	return end
}

// readImport reads the imported path that starts at i, and returns the token after it.
func (r *reader) readImport(i int, form uint8) int {
	end := r.pathEnd(i)
	if end == i {
		return i
	}
	if r.Kind(end) == '.' && r.Kind(end+1) == '*' {
		end, form = end+2, formWildcard
	}
	imp := r.Import(i, r.Join(i, end), form)
	if r.Word(end, "as") && r.Kind(end+1) == curly.Ident {
		imp.Names, end = []string{strings.Clone(r.Text(end + 1))}, end+2
	}
	r.imports = append(r.imports, imp)
	return end
}

// pathEnd is Chain, except that a path left unfinished does not run into the next line's import.
func (r *reader) pathEnd(i int) int {
	end := r.Chain(i, '.')
	for j := i; j < end; j += 2 {
		if r.Text(j) == "import" && r.StartsLine(j) {
			return max(j-1, i)
		}
	}
	return end
}

// declareType records the type named at i, whose body opens at body if it has one.
// The words are those that introduce its supertypes.
func (r *reader) declareType(i, body int, words ...string) *symbol.Symbol {
	r.Declares(i, scan.TypeDecl)
	from, to := r.Reach(r.File, i)
	r.types.Declare(r.Text(i), from, to)
	r.enums[body] = r.Text(i-1) == "enum" || r.Text(i-2) == "enum"
	local := r.Up(i) >= 0 && r.Owner(r.Up(i)) == nil
	s := r.AddType(r.File, r.pkg, r.Text(i), i, body, local || r.Modified(i, "private"))
	for _, at := range symbol.Supertypes(r.File, i+1, body, words...) {
		s.Bases = append(s.Bases, r.Join(at, r.Chain(at, '.')))
	}
	return s
}

func (r *reader) facts() scan.Facts {
	type name struct {
		text string
		form uint8
	}
	seen, imported := map[name]bool{}, map[string]bool{}
	for i := range r.imports {
		if r.imports[i].Form == formSingle {
			imported[boundName(&r.imports[i])] = true
		}
	}
	refs := r.imports
	for _, u := range r.uses {
		head, n := r.Text(u.at), name{r.Join(u.at, u.end), u.form}
		if seen[n] || imported[head] || r.hidden(head, u) {
			continue
		}
		seen[n] = true
		refs = append(refs, r.Import(u.at, n.text, u.form))
	}
	return scan.Facts{Imports: append([]scan.Import(nil), refs...), Package: r.pkg, Defines: symbol.Encode(r.Symbols)}
}

func (r *reader) hidden(head string, u use) bool {
	switch u.form {
	case formMember:
		return r.Word(u.at-2, "super")
	case formCall:
		return r.functions.Hides(head, u.at) || r.types.Hides(head, u.at)
	}
	return r.types.Hides(head, u.at) || !u.typed && r.values.Hides(head, u.at)
}

// boundName returns the simple name that a single import brings into the file.
func boundName(imp *scan.Import) string {
	if len(imp.Names) > 0 {
		return imp.Names[0]
	}
	_, name := symbol.Split(imp.Spec)
	return name
}

func (r *reader) outline(file string) scan.Outline {
	out := r.Outline()
	out.Main = r.main
	if r.packageAt >= 0 && (path.Ext(file) != ".java" || strings.HasSuffix(file, "-info.java")) {
		out.Doc = r.Doc(r.packageAt, "/**")
	}
	return out
}

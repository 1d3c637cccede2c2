package csharp

import (
	"strconv"
	"strings"

	"abumi/internal/core/scan"
	"abumi/internal/core/scan/curly"
	"abumi/internal/core/scan/symbol"
)

// reader makes one pass for declarations and candidate references.
type reader struct {
	*curly.File
	symbol.Declarations

	scopes      []scope // the namespaces and partial types that are open
	namespace   string  // the file's first
	namespaceAt int
	refs        []reference
	main        bool

	types, values curly.Shadows
	enums         map[int]bool     // the bodies of enums
	attributes    map[int]bool     // the brackets around attributes
	extensions    map[int][]string // the bodies of extension blocks, with their receivers
	typesUntil    int              // the end of the type arguments being read
	list          struct{ up, until int }
}

type scope struct {
	name string
	end  int
}

type reference struct {
	at          int
	spec, scope string
	alias       string
	form        uint8
}

func read(src []byte) *reader {
	r := &reader{File: curly.Scan(curly.CSharp, src), enums: map[int]bool{}, attributes: map[int]bool{}, extensions: map[int][]string{}}
	r.scopes = []scope{{end: r.Len()}}
	for i := 0; i < r.Len(); {
		for r.scopes[len(r.scopes)-1].end < i {
			r.scopes = r.scopes[:len(r.scopes)-1]
		}
		next := i + 1
		switch r.Kind(i) {
		case curly.Keyword:
			next = r.keyword(i)
		case curly.Ident:
			next = r.name(i)
		case curly.FatArrow:
			r.list.until = 0
		case '[':
			if r.opensAttributes(i) {
				r.attributes[i] = true
			}
		case '<':
			if end, _ := r.Angles(i); i >= r.typesUntil && r.Touches(i) {
				r.typesUntil = end
			}
		}
		i = next
	}
	return r
}

func (r *reader) scope() string { return r.scopes[len(r.scopes)-1].name }

func (r *reader) enter(name string, end int) {
	if strings.Count(name, ".") < curly.MaxDepth {
		r.scopes = append(r.scopes, scope{name, end})
	}
}

func (r *reader) add(at int, spec string, form uint8) {
	r.refs = append(r.refs, reference{at: at, spec: spec, scope: r.scope(), form: form})
}

// keyword and the methods like it return the token at which to go on.
func (r *reader) keyword(i int) int {
	switch r.Text(i) {
	case "using":
		return r.using(i)
	case "namespace":
		end := r.Chain(i+1, '.')
		name := symbol.Qualify(r.scope(), r.Join(i+1, end))
		if r.namespace == "" {
			r.namespace, r.namespaceAt = strings.Clone(name), i
		}
		if r.Kind(end) == '{' {
			r.enter(name, r.Pair(end))
		} else {
			r.enter(name, r.Len())
		}
		return end
	case "class", "struct", "interface", "enum":
		if r.Kind(i+1) == curly.Ident && r.Kind(i-1) != ':' && r.Kind(i-1) != ',' {
			return r.typeDeclaration(i + 1)
		}
	case "where":
		if r.Kind(i+2) == ':' {
			r.list.up, r.list.until = r.Up(i), r.Stop(i)
		}
	}
	return i + 1
}

// using reads a directive, and leaves alone the statement of the same name.
func (r *reader) using(keyword int) int {
	i, ref := keyword+1, reference{scope: r.scope(), form: formUsing}
	if r.Word(i, "static") {
		i, ref.form = i+1, formStatic
	}
	if r.Word(i, "unsafe") {
		i++
	}
	if r.Kind(i) == curly.Ident && r.Kind(i+1) == '=' {
		i, ref.form, ref.alias = i+2, formAlias, strings.Clone(r.Text(i))
	}
	if r.Kind(i+1) == curly.Colons {
		i += 2
	}
	spec, end := r.path(i)
	if ref.form == formUsing && (end == i || r.Kind(end) != ';' && r.Kind(end) != '.' && !r.StartsLine(end)) {
		return keyword + 1
	}
	if r.Text(keyword-1) == "global" {
		ref.form |= global
	}
	ref.at, ref.spec = min(i, r.Len()-1), spec
	r.refs = append(r.refs, ref)
	return r.Chain(i, '.')
}

// path returns the dotted name at i, with the arity of each generic segment, and the token after it.
func (r *reader) path(i int) (spec string, end int) {
	for n := 0; n < curly.MaxDepth && r.Kind(i) == curly.Ident; n++ {
		chain := r.Chain(i, '.')
		name, after := r.generic(r.Join(i, chain), chain)
		if spec, end = symbol.Qualify(spec, name), after; r.Kind(end) != '.' {
			break
		}
		i = end + 1
	}
	if spec == "" {
		return "", i
	}
	return spec, end
}

// generic adds to name the arity of the type arguments at i, and returns the token after them.
func (r *reader) generic(name string, i int) (_ string, end int) {
	end, arity := r.Angles(i)
	if arity == 0 || !r.Touches(i) && !r.Touches(i+1) {
		return name, i
	}
	return name + "`" + strconv.Itoa(arity), end
}

func facts(_ string, src []byte) scan.Facts {
	r := read(src)
	defer r.Close()
	f := scan.Facts{Package: r.namespace, Defines: symbol.Encode(r.Symbols)}
	current, seen := "", map[reference]bool{}
	for _, ref := range r.refs {
		if key := (reference{spec: ref.spec, scope: ref.scope, form: ref.form}); ref.form&^global >= formType {
			if seen[key] || r.hidden(ref) {
				continue
			}
			seen[key] = true
		}
		if ref.scope != current {
			current = ref.scope
			f.Imports = append(f.Imports, r.Import(ref.at, current, formScope))
		}
		imp := r.Import(ref.at, ref.spec, ref.form)
		if ref.alias != "" {
			imp.Names = []string{ref.alias}
		}
		f.Imports = append(f.Imports, imp)
	}
	return f
}

func (r *reader) hidden(ref reference) bool {
	head, _, _ := strings.Cut(ref.spec, ".")
	switch ref.form {
	case formType, formAttribute:
		return r.types.Hides(head, ref.at)
	case formPattern, formAccess:
		return r.values.Hides(head, ref.at) || r.types.Hides(head, ref.at)
	}
	return false
}

func outline(_ string, src []byte) scan.Outline {
	r := read(src)
	defer r.Close()
	out := r.Outline()
	out.Main = r.main || r.hasStatements()
	if r.namespace != "" {
		_, summary, _ := strings.Cut(r.Doc(r.namespaceAt, "///"), "<summary>")
		summary, _, _ = strings.Cut(summary, "</summary>")
		out.Doc = strings.TrimSpace(summary)
	}
	return out
}

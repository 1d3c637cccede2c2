package rust

import (
	"strings"

	"abumi/internal/core/scan/curly"
)

// heading reads back from an item's keyword over its visibility and attributes.
// It returns its flags, and the paths that attributes give it.
func (r *reader) heading(i int) (flags uint8, paths []string) {
	if r.Kind(i-1) == ')' && r.Word(r.Pair(i-1)-1, "pub") {
		i = r.Pair(i - 1)
	}
	if r.Word(i-1, "pub") {
		i, flags = i-1, public
	}
	conditional := false
	for r.Kind(i-1) == ']' && r.Kind(r.Pair(i-1)-1) == '#' {
		open := r.Pair(i - 1)
		for j := open; j < min(i, open+4*curly.MaxDepth); j++ {
			if r.Text(j) == "macro_use" {
				flags |= macroUse
			}
			if r.Text(j) == "path" && r.Kind(j+1) == '=' && r.Kind(j+2) == curly.String {
				paths, conditional = append(paths, unquote(r.Text(j+2))), j > open+1
			}
		}
		i = open - 1
	}
	if conditional {
		paths = append(paths, "")
	}
	return flags, paths
}

func (r *reader) mod(keyword int) {
	flags, paths := r.heading(keyword)
	name, body := keyword+1, keyword+2
	switch {
	case r.Kind(body) != '{':
		r.add(name, r.Text(name), formMod|flags, paths...)
	case len(r.modules) < curly.MaxDepth:
		r.add(name, r.Text(name), formInline|flags, paths...)
		r.modules = append(r.modules, inline{body, map[string]bool{}})
	}
}

// useTree reads the tree at i, whose paths start with prefix.
// It returns the token after it, and the flags for the next leaf.
func (r *reader) useTree(i int, prefix string, flags uint8) (int, uint8) {
	start := i
	if r.Kind(i) == curly.Colons && prefix == "" {
		i, prefix = i+1, "::"
	}
	if r.Kind(i) == '$' && r.Text(i+1) == "crate" {
		i++
	}
	end := r.Chain(i, curly.Colons)
	spec := prefix + r.Join(i, end)
	if end > i {
		if r.Kind(end) != curly.Colons || r.Kind(end+1) != '*' && r.Kind(end+1) != '{' {
			return r.leaf(start, end, strings.TrimSuffix(spec, "::self"), formUse|flags), flags | continued
		}
		end, spec = end+1, spec+"::"
	}
	switch {
	case r.Kind(end) == '*' && spec != "":
		return r.leaf(start, end+1, spec+"*", formUse|flags), flags | continued
	case r.Kind(end) != '{' || r.Up(end) >= 0 && r.depth(end) > curly.MaxDepth || len(spec) > maxPath:
		return end, flags
	}
	for i = end + 1; i < r.Pair(end); i++ {
		if i, flags = r.useTree(i, spec, flags); r.Kind(i) != ',' {
			break // the end of the group, or of as much as has been written
		}
	}
	if r.Kind(i) == '}' {
		i++
	}
	return i, flags
}

// maxPath is the length in bytes past which a use tree is not followed.
const maxPath = 1024

// depth counts the brackets around token i, to just past the limit.
func (r *reader) depth(i int) int {
	n := 0
	for ; i >= 0 && n <= curly.MaxDepth; i = r.Up(i) {
		n++
	}
	return n
}

// leaf adds what is imported at a token, with the alias that may follow at end.
func (r *reader) leaf(at, end int, spec string, form uint8) int {
	if r.Word(end, "as") && r.Kind(end+1) == curly.Ident {
		r.add(at, spec, form, r.Text(end+1))
		return end + 2
	}
	r.add(at, spec, form)
	return end
}

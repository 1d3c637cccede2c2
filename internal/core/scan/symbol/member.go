package symbol

import (
	"slices"

	"abumi/internal/core/scan"
)

// maxAncestors ends a walk of supertypes in generated code; no written hierarchy is so large.
const maxAncestors = 256

// Hierarchy remembers which types derive from which. The zero value is ready, and safe for concurrent use.
type Hierarchy struct {
	bases scan.Memo[*Symbol, []*Symbol]
}

// Ancestors returns the supertypes of the given types, nearest first. A cycle ends the walk.
// lookup gives the symbols that a type's Bases name.
func (h *Hierarchy) Ancestors(types []*Symbol, lookup func(*Symbol) []*Symbol) []*Symbol {
	var found []*Symbol
	for queue := slices.Clip(types); len(queue) > 0; queue = queue[1:] {
		if !queue[0].IsType() || len(queue[0].Bases) == 0 {
			continue
		}
		for _, base := range h.bases.Get(queue[0], lookup) {
			if len(found) < maxAncestors && !slices.Contains(found, base) {
				found, queue = append(found, base), append(queue, base)
			}
		}
	}
	return found
}

// Applicable returns those of the extensions, all of one name, that "x.name" is taken to mean.
//
// The type of x is not known, so this goes by evidence: the file mentions the
// extension's receiver, or else nothing in the project or the standard library
// has a member of that name.
func (x *Index) Applicable(extensions []*Symbol, mentions func(name string) bool) []*Symbol {
	if len(extensions) == 0 {
		return nil
	}
	name := extensions[0].Name
	// A member of the receiver itself goes before an extension.
	extensions = Filter(extensions, func(s *Symbol) bool { return len(s.Bases) == 0 || !x.members()[key{s.Bases[0], name}] })
	if standardMember(name) {
		// Only a receiver from the project can be missing such a member.
		return Filter(extensions, func(s *Symbol) bool {
			return slices.ContainsFunc(s.Bases, func(receiver string) bool { return mentions(receiver) && x.hasType(s.Scope, receiver) })
		})
	}
	mentioned := Filter(extensions, func(s *Symbol) bool { return slices.ContainsFunc(s.Bases, mentions) })
	if len(mentioned) > 0 || x.members()[key{"", name}] {
		return mentioned
	}
	return extensions
}

func (x *Index) hasType(scope, name string) bool {
	types, _ := x.Types(scope, name)
	return len(types) > 0
}

// standardMember lists what the standard libraries of Kotlin and .NET offer on everyday values.
func standardMember(name string) bool {
	switch name {
	case "toString", "equals", "hashCode", "get", "set", "add", "addAll", "put", "remove", "contains", "size", "length",
		"isEmpty", "isNotEmpty", "map", "mapNotNull", "flatMap", "filter", "forEach", "first", "firstOrNull", "last", "count",
		"any", "all", "fold", "take", "drop", "toList", "toSet", "toMap", "toInt", "toLong", "plus", "minus", "copy", "close",
		"use", "invoke", "name", "value", "read", "write", "append", "indexOf", "split", "trim", "startsWith", "endsWith",
		"ToString", "Equals", "GetHashCode", "Add", "AddRange", "Remove", "Clear", "Contains", "ContainsKey", "TryGetValue",
		"TryAdd", "Select", "Where", "Any", "All", "First", "FirstOrDefault", "Count", "OrderBy", "Distinct", "Concat", "ToList",
		"ToArray", "ToDictionary", "CopyTo", "IndexOf", "Split", "Trim", "Replace", "StartsWith", "EndsWith", "Append", "Read",
		"Write", "Invoke", "Dispose":
		return true
	}
	return false
}

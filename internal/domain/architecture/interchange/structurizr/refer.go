package structurizr

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"abumi/internal/base/diag"
)

// isArrow accepts "->", and "--name->" for an archetype.
func isArrow(word string) bool {
	return word == "->" || strings.HasPrefix(word, "--") && strings.HasSuffix(word, "->")
}

func (r *reader) relate(in scope, s *statement) {
	if isArrow(s.words[0]) {
		s.words = slices.Insert(s.words, 0, "this")
	}
	from, to := r.resolve(in, s, s.words[0]), r.resolve(in, s, s.arg(2))
	if from == nil || to == nil {
		return
	}
	rel := &relationship{r.archetypeOf(strings.ToLower(s.words[1])).item, to}
	rel.at = s.at
	r.fill(&rel.item, s, 3, "description", "technology", "tags")
	r.each(s.block, func(s *statement) {
		if !r.attribute(&rel.item, s) {
			r.unknown(s, "a relationship", "tags", "url", "properties", "perspectives")
		}
	})
	from.relationships = append(from.relationships, rel)
}

// lookUp finds an element by its identifier, from the innermost scope outwards, or by its canonical name.
func (r *reader) lookUp(in scope, ref string) *element {
	identifier := strings.ToLower(ref)
	if identifier == "" {
		return nil
	}
	for up := cmp.Or(in.lookIn, in.element); up != nil && r.hierarchical; up = up.parent {
		if e := r.identifiers[up.prefix()+identifier]; e != nil {
			return e
		}
	}
	if e := cmp.Or(r.identifiers[identifier], r.canonical[ref]); e != nil || identifier != "this" {
		return e
	}
	return in.element
}

// resolve is lookUp that accounts for a miss: as skipped if the element may be one that is not imported, else as a mistake.
func (r *reader) resolve(in scope, s *statement, ref string) *element {
	if e := r.lookUp(in, ref); e != nil {
		return e
	}
	first, _, _ := strings.Cut(strings.ToLower(ref), ".")
	if ref != "" && (r.incomplete || r.foreign[first] || strings.Contains(ref, "://")) {
		r.Skip(s.at, "a reference to %s, which was not imported", ref)
		return nil
	}
	fix := "define it before this line"
	if len(r.mistakes) < 20 { // each suggestion looks at every identifier
		if near := diag.Nearest(strings.ToLower(ref), slices.Sorted(maps.Keys(r.identifiers))); near != "" {
			fix = fmt.Sprintf("did you mean %q?", near)
		}
	}
	r.mistakes.Add(s.at, fmt.Sprintf("no element has the identifier %q", ref), fix)
	return nil
}

// selectElements evaluates the expression of an "!elements".
func (r *reader) selectElements(in scope, s *statement) []*element {
	var selected []*element
	for _, e := range r.elements {
		if !r.afford(s.at, len(s.arg(1))+len(e.tags)) {
			return nil
		}
		matchesAny := false
		for alternative := range strings.SplitSeq(s.arg(1), "||") {
			matchesAll := true
			for term := range strings.SplitSeq(alternative, "&&") {
				matches, understood := r.test(in, strings.TrimSpace(term), e)
				if !understood {
					r.Skip(s.at, "!elements %q, an expression that is not supported", s.arg(1))
					return nil
				}
				matchesAll = matchesAll && matches
			}
			matchesAny = matchesAny || matchesAll
		}
		if matchesAny {
			selected = append(selected, e)
		}
	}
	return selected
}

func (r *reader) test(in scope, term string, e *element) (matches, understood bool) {
	field, value, equal := strings.Cut(term, "==")
	if !equal {
		field, value, _ = strings.Cut(term, "!=")
	}
	switch strings.ToLower(field) {
	case "element.tag":
		has := append([]string{"Element", strings.Replace(typeName(e.kind), "eS", "e S", 1)}, ownTags(e.tags)...)
		matches = !slices.ContainsFunc(strings.Split(value, ","), func(tag string) bool { return !slices.Contains(has, strings.TrimSpace(tag)) })
	case "element.type":
		matches = strings.EqualFold(value, typeName(e.kind))
	case "element.parent":
		matches = e.parent != nil && e.parent == r.lookUp(in, value)
	case "element.technology":
		matches = e.technology == value
	case "element.group":
		matches = e.group == value
	default:
		if group, ok := r.groups[strings.ToLower(term)]; ok {
			return e.group == group || strings.HasPrefix(e.group, group+r.separator), true
		}
		named := r.lookUp(in, term)
		return named == e, named != nil
	}
	return matches == equal, true
}

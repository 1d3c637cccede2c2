package structurizr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"abumi/internal/core/model"
)

// box is an element as Structurizr can hold it: at most three levels deep, with
// an ASCII identifier and a name that none of its siblings has.
type box struct {
	*model.Element
	level      model.Kind
	identifier string // hierarchical
	name       string
	parent     *box
	children   []*box
	drawn      []bool // for each use, whether it can be a relationship
}

// layout places a model's elements in boxes.
type layout struct {
	roots []*box
	all   []*box
	byID  map[string]*box
	taken map[string]int // identifiers and names, by parent
}

func place(m *model.Model) *layout {
	l := &layout{byID: map[string]*box{}, taken: map[string]int{}}
	for _, e := range m.Elements() {
		l.add(e)
	}
	l.chooseRelationships()
	return l
}

func (l *layout) add(e *model.Element) {
	b := &box{Element: e, level: model.System}
	prefix, key, name := "", e.Key, cmp.Or(carried(e.Name), e.Key)
	if e.Parent == nil {
		if l.roots = append(l.roots, b); e.Kind == model.Person && len(e.Children) == 0 {
			b.level = model.Person
		}
	} else {
		b.parent, b.level = l.byID[e.Parent.ID], model.Component
		if b.parent.level == model.System {
			b.level = model.Container
		} else if outer := b.parent; outer.level == model.Component {
			b.parent, key, name = outer.parent, outer.identifier[len(outer.parent.identifier)+1:]+"_"+key, outer.name+" / "+name
		}
		b.parent.children, prefix = append(b.parent.children, b), b.parent.identifier+"."
	}
	b.identifier = prefix + l.unique(prefix+"=", identifierFor(key), "%s_%d")
	b.name = l.unique(prefix+"~", name, "%s (%d)")
	l.byID[e.ID], l.all = b, append(l.all, b)
}

func (l *layout) unique(scope, word, numbered string) string {
	key := func(s string) string { return scope + strings.ToLower(s) }
	free := word
	for l.taken[key(free)] > 0 {
		l.taken[key(word)]++
		free = fmt.Sprintf(numbered, word, l.taken[key(word)])
	}
	l.taken[key(free)]++
	return free
}

func identifierFor(key string) string {
	ascii := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return -1
		}
		return r
	}, key)
	if ascii == "" || ascii[0] == '-' || strings.EqualFold(ascii, "this") {
		return "e" + ascii
	}
	return ascii
}

// bySourceLevel puts outer elements first: a relationship may not repeat one that an inner one has implied.
func (l *layout) bySourceLevel() []*box {
	return slices.SortedStableFunc(slices.Values(l.all), func(a, b *box) int {
		return cmp.Compare(strings.Count(a.identifier, "."), strings.Count(b.identifier, "."))
	})
}

// chooseRelationships leaves out what Structurizr rejects: a repeat, or one between a box and a box inside it.
func (l *layout) chooseRelationships() {
	type key struct {
		from, to    *box
		description string
	}
	exists := map[key]bool{}
	for _, from := range l.bySourceLevel() {
		for _, use := range from.Uses {
			to, description := l.byID[use.To], carried(use.Description)
			drawn := !exists[key{from, to, description}] && (from == to || !model.Overlap(from.identifier, to.identifier))
			from.drawn = append(from.drawn, drawn)
			for implied := to; drawn && implied != nil; implied = implied.parent {
				exists[key{from, implied, description}] = true
			}
		}
	}
}

// carried returns the nearest text that survives being written in the DSL.
func carried(s string) string {
	s = strings.Map(func(r rune) rune {
		if r != '\n' && !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, s)
	s = strings.NewReplacer(`\n`, `\ n`, `\"`, `\ "`, "\\\n", "\\ \n", "${", "$ {").Replace(strings.TrimSpace(s))
	if s == "{" || s == "}" || s == "=" || isArrow(s) || strings.HasSuffix(s, `\`) || strings.HasSuffix(s, `""`) {
		return "(" + s + ")" // quotes do not hide these from the parser
	}
	return s
}

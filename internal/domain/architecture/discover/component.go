package discover

import (
	"cmp"
	"math"
	"slices"

	"abumi/internal/base/lists"
	"abumi/internal/core/model"
	"abumi/internal/core/scan"
)

// What keeps a model readable. Sizes are in files of code.
const (
	mostElements  = 400 // unless there are more containers than this
	mostSiblings  = 48
	mostDepth     = 3  // of components in components
	leastToDivide = 20 // a smaller component stays whole
	fewModules    = 12 // up to so many files side by side are each a component
	manyModules   = 40 // more are grouped by how their names start
)

// divide gives the containers components, and the largest of those their own, as far as the size of the project warrants.
func divide(containers []*box) {
	weight := 0
	level := slices.DeleteFunc(slices.Clone(containers), func(b *box) bool { return b.role != "" })
	for _, b := range level {
		weight += b.weight
	}
	budget := min(30+int(3*math.Sqrt(float64(weight))), mostElements)
	room, alone := budget-len(containers)/2, len(level) == 1
	slices.SortStableFunc(level, heaviestFirst)
	for _, b := range level {
		share := min(max(3*budget*b.weight/max(2*weight, 1), fewModules), mostSiblings)
		if b.weight < leastToDivide && len(level) > fewModules || room <= budget-mostElements {
			break
		}
		if parts := b.parts(alone); len(parts) > 1 {
			b.adopt(parts, share)
			room -= len(b.inside)
		}
	}
	deepen(partsOf(level), room)
}

// deepen divides large components, level by level, into at most so many more elements.
func deepen(level []*box, room int) {
	for ; len(level) > 0; level = partsOf(level) {
		slices.SortStableFunc(level, heaviestFirst)
		for _, b := range level {
			if b.depth >= mostDepth || len(b.files) > 1 || b.weight < leastToDivide*b.depth*b.depth {
				continue
			}
			if parts := b.parts(false); len(parts) > 1 && len(parts) <= room && !isCatalogue(parts) {
				b.adopt(parts, mostSiblings)
				room -= len(b.inside)
			}
		}
	}
}

func heaviestFirst(a, b *box) int { return cmp.Compare(b.weight, a.weight) }

func partsOf(boxes []*box) []*box {
	var parts []*box
	for _, b := range boxes {
		parts = append(parts, b.inside...)
	}
	return parts
}

// isCatalogue reports whether parts are many and tiny, as locales and plug-ins are: one box says more than all of them.
func isCatalogue(parts []*box) bool {
	tiny := 0
	for _, part := range parts {
		if part.weight <= 2 {
			tiny++
		}
	}
	return len(parts) > fewModules && 3*tiny > 2*len(parts)
}

// isSliver reports whether a part is a folder for one class, where classes are the unit of code.
func isSliver(part *box) bool {
	return part.weight == 1 && len(part.folders) == 1 && unitOf(part.folders[0].all()) == scan.ClassUnit
}

// adopt makes the largest of the parts the box's components. The code of the others stays its own.
func (b *box) adopt(parts []*box, most int) {
	slices.SortStableFunc(parts, heaviestFirst)
	if b.inside = lists.First(parts, most); len(parts) > fewModules && b.weight > 2*len(parts) {
		b.inside = slices.DeleteFunc(b.inside, isSliver)
	}
	taken := map[string]bool{}
	for _, part := range b.inside {
		part.Key, part.Kind, part.depth = freeKey(taken, part.name), model.Component, b.depth+1
	}
	slices.SortFunc(b.inside, func(x, y *box) int { return cmp.Compare(x.Key, y.Key) })
	for _, part := range b.inside {
		b.Children = append(b.Children, part.Element)
	}
}

// parts returns what the box would be divided into. alone says that it is all the product that there is.
func (b *box) parts(alone bool) []*box {
	var c contents
	for _, f := range b.folders {
		c.gather(f, b.depth == 0)
	}
	for len(c.packages) == 1 && len(c.loose) == 0 {
		only := c.packages[0]
		c = contents{}
		for _, f := range only.folders {
			c.gather(f, false)
		}
	}
	if b.depth > 0 {
		c.packages = slices.DeleteFunc(c.packages, func(part *box) bool { return holdsAssets(part.name) })
	}
	for _, part := range c.packages {
		for _, f := range part.folders {
			part.Code = append(part.Code, f.globs()...)
		}
	}
	if b.depth == 0 || len(c.loose) > manyModules && c.modular() {
		c.addModules(alone)
	}
	return c.packages
}

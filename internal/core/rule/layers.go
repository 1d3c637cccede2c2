package rule

import (
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/yamlfile"
	"abumi/internal/core/model"
)

type layersSpec [][]yamlfile.Word

func (s layersSpec) compile(c *compiler) Check {
	if len(s) < 2 {
		c.mistakes.Add(c.rule.At, c.rule.Name+" has fewer than two layers", "list the layers from the top down: layers: [web, service, store]")
	}
	l := &layers{all: &Selection{model: c.model}, rank: map[*Selector]int{}}
	ranked := map[*model.Element]int{}
	for rank, words := range s {
		layer := c.selection(c.some("layers", words))
		if l.layers = append(l.layers, layer); layer == nil {
			continue
		}
		for _, selector := range layer.selectors {
			l.all.add(selector)
			l.rank[selector] = rank
		}
		for _, selector := range layer.selectors {
			for _, e := range selector.Elements {
				if !layer.Has(&Node{Element: e}) {
					continue
				}
				if earlier, twice := ranked[e]; twice && earlier != rank {
					c.mistakes.Add(selector.At, fmt.Sprintf("%s is in layers %d and %d", e.ID, earlier+1, rank+1), fmt.Sprintf("keep it in one; [%s, not:%s] leaves it out of a wider layer", selector.Text, e.ID))
				}
				ranked[e] = rank
			}
		}
	}
	l.scope = l.all
	if slices.ContainsFunc(l.layers, func(s *Selection) bool { return s != nil && s.not != nil }) {
		l.scope = new(*l.all)
		l.scope.only = func(n *Node) bool { rank, _ := l.place(n); return rank >= 0 }
	}
	return l
}

type layers struct {
	layers []*Selection // from the top down
	all    *Selection   // their selectors together, to find a node's layer in one step
	scope  *Selection   // all, less what a layer leaves out and no other takes
	rank   map[*Selector]int
}

func (l *layers) Scope() *Selection   { return l.scope }
func (l *layers) Targets() *Selection { return l.scope }

func (l *layers) Statement() string {
	names := make([]string, len(l.layers))
	for i, layer := range l.layers {
		names[i] = layer.words("and")
	}
	return "no layer may import one before it: " + strings.Join(names, " > ")
}

// place returns the layer of a node in l.all, counted from the top, or -1 if it is left out.
func (l *layers) place(n *Node) (int, member) {
	m, _ := l.all.member(n)
	if rank := l.rank[m.selector]; l.layers[rank].not == nil || !l.layers[rank].not.Has(n) {
		return rank, m
	}
	for rank, layer := range l.layers {
		if m, ok := layer.member(n); ok {
			return rank, m
		}
	}
	return -1, member{}
}

func (l *layers) Allows(from, to *Node) bool {
	source, _ := l.place(from)
	target, _ := l.place(to)
	return source <= target
}

func (l *layers) Class(target *Node) string {
	rank, _ := l.place(target)
	return fmt.Sprintf("%09d", rank)
}

func (l *layers) Explain(from, to *Node) Breach {
	_, source := l.place(from)
	_, target := l.place(to)
	lower, upper := source.label(from), target.label(to)
	return Breach{
		Message: fmt.Sprintf("%s may not import %s, which is a layer above it", lower, upper),
		Fix:     fmt.Sprintf("move what is needed down into %s or below, or have %s pass it in", lower, upper),
	}
}

package discover

import (
	_ "embed"
	"strings"

	"abumi/internal/core/graph"
	"abumi/internal/core/rule"
	"abumi/internal/core/scan"
)

//go:embed products.txt
var productsTable string

// product is a framework, database or the like, with one of the packages that give it away.
type product struct {
	name, tag string
	selector  *rule.Selector
}

// catalogue recognises products by their packages. The first that is listed wins.
type catalogue struct {
	byLanguage map[string][]*product
	seen       map[rule.Node]*product
}

// tagFramework marks the products that shape the code. The others are services that it talks to.
const tagFramework = "framework"

func newServices() *catalogue   { return newCatalogue(false) }
func newFrameworks() *catalogue { return newCatalogue(true) }

func newCatalogue(frameworks bool) *catalogue {
	c := &catalogue{byLanguage: map[string][]*product{}, seen: map[rule.Node]*product{}}
	var tag, name string
	for line := range strings.Lines(productsTable) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || words[0] == "#":
		case line[0] != ' ':
			tag, name = words[0], strings.Join(words[1:], " ")
		case frameworks == (tag == tagFramework):
			for _, pkg := range words[1:] {
				c.byLanguage[words[0]] = append(c.byLanguage[words[0]], &product{name, tag, rule.PackageSelector(pkg)})
			}
		}
	}
	return c
}

// imported returns the product that an import of a file gives away, or nil.
func (c *catalogue) imported(file *graph.File, edge *scan.Edge) *product {
	if edge.External == "" {
		return nil
	}
	found := c.find(rule.Node{Package: edge.External, Language: file.Language})
	for i := 0; found == nil && i < len(edge.Names); i++ {
		found = c.find(rule.Node{Package: edge.External + "." + edge.Names[i], Language: file.Language})
	}
	return found
}

func (c *catalogue) find(n rule.Node) *product {
	found, ok := c.seen[n]
	if ok {
		return found
	}
	for _, candidate := range c.byLanguage[n.Language.Ecosystem()] {
		if candidate.selector.MatchesPackage(&n) {
			found = candidate
			break
		}
	}
	c.seen[n] = found
	return found
}

// Package diagram draws one level of the C4 model, the same each time, for the console and as SVG.
package diagram

import (
	"fmt"

	"abumi/internal/core/model"
)

// Top stands for the system context where an element would be named.
const Top = "."

// Request says what to draw.
type Request struct {
	Inside string `json:"inside,omitempty" jsonschema:"The element to look into, or . for the system context. By default, the highest level with more than one box."`
	Reveal string `json:"reveal,omitempty" jsonschema:"In place of inside and page: the view that has this element."`
	Around string `json:"around,omitempty" jsonschema:"Draw only this box and its neighbours, with all its relations."`
	Page   int    `json:"page,omitempty" jsonschema:"Of a crowded view, from 0."`
}

// View is one level of the model, laid out.
type View struct {
	Inside  string  `json:"inside"`
	Path    []Crumb `json:"path" jsonschema:"From the top down to the element that is looked into."`
	Page    int     `json:"page"`
	Pages   int     `json:"pages"`
	Boxes   []*Box  `json:"boxes"`
	Links   []*Link `json:"links" jsonschema:"Those that are drawn."`
	Folded  int     `json:"folded" jsonschema:"How many boxes there was no room for."`
	Undrawn int     `json:"undrawn" jsonschema:"How many relations there was no room for."`
	Width   float64 `json:"width"`
	Height  float64 `json:"height"`
	Drawing []Shape `json:"drawing" jsonschema:"The picture, as SVG elements."`

	frame  Rect // around the boxes that are inside; empty at the top
	title  Rect
	focus  *model.Element
	around string
}

// Crumb is one step of the way down.
type Crumb struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

// Rect is a place in the picture, by its top left corner.
type Rect struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Box is an element with all that is inside it. The one that is looked into stands for its own files alone.
type Box struct {
	ID         string   `json:"id"`
	Title      string   `json:"title"`
	Outside    bool     `json:"outside,omitempty"`
	Children   int      `json:"children"`
	Files      int      `json:"files"`
	Owners     []string `json:"owners"`
	Violations int      `json:"violations"`
	Drift      int      `json:"drift"`
	Change     Change   `json:"change,omitempty" enum:"added,removed,changed"`
	Rect

	element *model.Element
	weight  float64 // of its relations; the lightest are folded first
	order   int     // in a line along which most imports run forward
	rank    int
	heading []string
	about   []string
}

// Link is all the relations from one box to another.
type Link struct {
	From        string `json:"from"`
	To          string `json:"to"`
	Imports     int    `json:"imports"`
	Description string `json:"description,omitempty"`
	Violations  int    `json:"violations"`
	Drift       int    `json:"drift"`
	Change      Change `json:"change,omitempty" enum:"added,removed,changed"`

	from, to *Box
	declared bool
	route    []point // from the upper box to the lower, in vertical stretches that curves join
	label    Rect
	caption  []string
}

// Change is what a change request does to a box or a link.
type Change string

// The changes.
const (
	Added   Change = "added"
	Removed Change = "removed"
	Changed Change = "changed"
)

type point struct{ x, y float64 }

// ends returns the link's upper box and its lower one.
func (l *Link) ends() (upper, lower *Box) {
	if l.from.order < l.to.order {
		return l.from, l.to
	}
	return l.to, l.from
}

// Markdown counts what is drawn.
func (v View) Markdown() string {
	return fmt.Sprintf("Boxes drawn: %d of %d. Relations drawn: %d of %d.\n", len(v.Boxes), len(v.Boxes)+v.Folded, len(v.Links), len(v.Links)+v.Undrawn)
}

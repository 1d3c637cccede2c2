// Package prose turns Markdown into a tree that a page can show without ever reading text as markup.
//
// HTML in the source stays text, an image becomes a link to it, and only links
// to the web and to mail keep their address.
package prose

import (
	"net/url"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
)

// Node is one part of a text. A tree is a list of them, each before those inside it.
type Node struct {
	Depth  int    `json:"depth"`
	Kind   string `json:"kind" enum:"text,break,code,emphasis,strong,struck,link,paragraph,heading,quote,bullets,numbers,item,listing,rule,table,head,row,cell"`
	Text   string `json:"text,omitempty"`
	Number int    `json:"number,omitempty" jsonschema:"A heading's level, or where a list's numbers start."`
	Target
}

// Target is where a link leads. One that leads nowhere safe has neither field.
type Target struct {
	To string `json:"to,omitempty" enum:"web,memory,element,adr,pending"`
	ID string `json:"id,omitempty" jsonschema:"The address, the id, or an ADR's path."`
}

// Past these a text is shown as it is written, since a parser can be made to take very long.
const (
	maxSize   = 256 << 10
	maxIndent = 200 // bytes of marks and space that open a line
	maxDepth  = 40  // what lies deeper loses its form, and keeps its words
)

// Plain returns the tree of a text that is not Markdown.
func Plain(source string) []Node { return []Node{{Kind: "listing", Text: source}} }

// Parse returns the tree of a text. inside, if not nil, says where a relative link leads.
func Parse(source string, inside func(path string) Target) []Node {
	if unwieldy(source) {
		return Plain(source)
	}
	b := builder{source: []byte(source), inside: inside}
	extensions := parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewLinkifyParser())
	b.children(parser.New(extensions).Parse(b.source), 0)
	b.flush()
	return b.nodes
}

func unwieldy(source string) bool {
	for line := range strings.Lines(source) {
		if rest := strings.TrimLeft(line, " \t>-+*0123456789.)"); len(line)-len(rest) > maxIndent && strings.Trim(line, "- \r\n") != "" {
			return true
		}
	}
	return len(source) > maxSize
}

type builder struct {
	source []byte
	inside func(string) Target
	nodes  []Node
	run    strings.Builder // the words of the last node, while more may join them
}

func (b *builder) children(parent ast.Node, depth int) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if b.leaf(n, depth) {
			continue
		}
		node := b.holder(n)
		if node.Kind == "" || depth >= maxDepth {
			b.children(n, depth)
			continue
		}
		b.add(node, depth)
		b.children(n, depth+1)
	}
}

// leaf adds a node that holds only text, and reports whether n is one.
func (b *builder) leaf(n ast.Node, depth int) bool {
	switch n := n.(type) {
	case *ast.Text:
		b.words(n.Value.Value(b.source), depth)
		if n.HardLineBreak() {
			b.add(Node{Kind: "break"}, depth)
		} else if n.SoftLineBreak() {
			b.words("\n", depth)
		}
	case *ast.CodeSpan:
		b.add(Node{Kind: "code", Text: n.Value.Value(b.source)}, depth)
	case *ast.CodeBlock:
		b.add(Node{Kind: "listing", Text: n.Value.Str(b.source)}, depth)
	case *ast.AutoLink:
		b.add(Node{Kind: "link", Text: n.Label.Value(b.source), Target: b.target(n.Destination.Value(b.source))}, depth)
	case *ast.RawHTML:
		b.words(n.Value.Str(b.source), depth)
	case *ast.HTMLBlock:
		b.add(Node{Kind: "listing", Text: n.Value.Str(b.source)}, depth)
	default:
		return false
	}
	return true
}

// holder returns the node for one that holds others. It has no kind if only they matter.
func (b *builder) holder(n ast.Node) Node {
	switch n := n.(type) {
	case *ast.Heading:
		return Node{Kind: "heading", Number: n.Level}
	case *ast.List:
		if n.IsOrdered() {
			return Node{Kind: "numbers", Number: n.Start}
		}
		return Node{Kind: "bullets"}
	case *ast.Link:
		return Node{Kind: "link", Target: b.target(n.Destination.Value(b.source))}
	case *ast.Image:
		return Node{Kind: "link", Target: b.target(n.Destination.Value(b.source))}
	}
	return Node{Kind: plainKind(n)}
}

func plainKind(n ast.Node) string {
	switch n.(type) {
	case *ast.Paragraph:
		return "paragraph"
	case *ast.Blockquote:
		return "quote"
	case *ast.ListItem:
		return "item"
	case *ast.ThematicBreak:
		return "rule"
	case *ast.Emphasis:
		return "emphasis"
	case *ast.Strong:
		return "strong"
	case *gfm.Strikethrough:
		return "struck"
	case *gfm.Table:
		return "table"
	case *gfm.TableHeader:
		return "head"
	case *gfm.TableRow:
		return "row"
	case *gfm.TableCell:
		return "cell"
	}
	return ""
}

func (b *builder) target(address string) Target {
	u, err := url.Parse(address)
	switch {
	case err != nil:
		return Target{}
	case (u.Scheme == "https" || u.Scheme == "http") && u.Host != "", u.Scheme == "mailto":
		return Target{"web", u.String()}
	case u.Scheme == "" && u.Host == "" && u.Path != "" && b.inside != nil:
		return b.inside(u.Path)
	}
	return Target{}
}

func (b *builder) add(n Node, depth int) {
	b.flush()
	n.Depth = depth
	b.nodes = append(b.nodes, n)
}

// words joins text to the text before it, which the parser splits wherever a mark might have begun.
func (b *builder) words(s string, depth int) {
	if last := len(b.nodes) - 1; last < 0 || b.nodes[last].Kind != "text" || b.nodes[last].Depth != depth {
		b.add(Node{Kind: "text"}, depth)
	}
	b.run.WriteString(s)
}

func (b *builder) flush() {
	if b.run.Len() > 0 {
		b.nodes[len(b.nodes)-1].Text = b.run.String()
		b.run.Reset()
	}
}

// Package tomlfile reads the TOML of build files into a flat list that knows its lines.
package tomlfile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"abumi/internal/base/text"
	"abumi/internal/core/scan"
)

// maxKey bounds the path to a value, so that nesting cannot make the work quadratic.
const maxKey = 300

// Setting is one value. A list gives one for each item.
type Setting struct {
	Key   string // with its tables, joined by slashes: "package/name"
	Value string
	Line  int
}

// Read returns a file's values in order. With an error, it returns what came before the mistake.
func Read(src []byte) ([]Setting, error) {
	src = text.Decode(src)
	r := reader{lines: scan.NewLines(src)}
	var p unstable.Parser
	p.Reset(src)
	for table := ""; p.NextExpression(); {
		if node := p.Expression(); node.Kind == unstable.KeyValue {
			r.value(table, node, 0)
		} else {
			table, _ = r.key("", node)
		}
	}
	err := p.Error()
	if mistake, ok := errors.AsType[*unstable.ParserError](err); ok && mistake.Highlight != nil {
		line, _ := r.lines.At(max(cap(src)-cap(mistake.Highlight), 0)) // the highlight is a part of src
		err = fmt.Errorf("line %d: %w", line, err)
	}
	if err != nil {
		return r.all, fmt.Errorf("not valid TOML: %w", err)
	}
	return r.all, nil
}

type reader struct {
	lines scan.Lines
	all   []Setting
}

func (r *reader) key(key string, node *unstable.Node) (_ string, line int) {
	for parts := node.Key(); parts.Next() && len(key) < maxKey; {
		key = strings.TrimPrefix(key+"/"+string(parts.Node().Data), "/")
		line, _ = r.lines.At(int(parts.Node().Raw.Offset))
	}
	return key, line
}

func (r *reader) value(key string, node *unstable.Node, line int) {
	switch node.Kind {
	case unstable.KeyValue:
		key, line = r.key(key, node)
		r.value(key, node.Value(), line)
	case unstable.Array, unstable.InlineTable:
		for children := node.Children(); children.Next(); {
			r.value(key, children.Node(), line)
		}
	case unstable.String:
		line, _ = r.lines.At(int(node.Raw.Offset))
		fallthrough
	default:
		r.all = append(r.all, Setting{Key: key, Value: string(node.Data), Line: line})
	}
}

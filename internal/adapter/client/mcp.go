package client

import "strings"

// MCPCall is a call of one of abumi's own tools. Clients pass on a result's
// text, its structured form or both.
type MCPCall struct {
	Tool       string // such as "start_work_session"
	Args       Object
	Text       string // at AfterTool
	Structured Object // at AfterTool
}

// OwnTool gives the call if the tool's name has one of the prefixes that a
// client puts before abumi's tools, and otherwise nil.
func OwnTool(tool string, args Object, result any, prefixes ...string) *MCPCall {
	for _, prefix := range prefixes {
		if name, ok := strings.CutPrefix(tool, prefix); ok {
			call := &MCPCall{Tool: name, Args: args}
			call.take(result)
			return call
		}
	}
	return nil
}

// take gathers a result: an MCP result, its list of content, or its text.
func (c *MCPCall) take(result any) {
	switch v := result.(type) {
	case []any:
		for _, part := range v {
			c.take(part)
		}
	case map[string]any:
		if structured := AsObject(v["structuredContent"]); structured != nil {
			c.Structured = structured
		}
		c.take(v["content"])
		c.take(v["text"])
	case string:
		switch o := AsObject(v); {
		case o.List("content") != nil:
			c.take(map[string]any(o))
		case o != nil:
			c.Structured = o
		case c.Text == "":
			c.Text = v
		default:
			c.Text += "\n" + v
		}
	}
}

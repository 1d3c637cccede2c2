package acp

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"abumi/internal/adapter/client"
)

// Kind is what a call does, by the agent's own account.
type Kind string

// The kinds that abumi tells apart.
const (
	Read    Kind = "read"
	Search  Kind = "search"
	Edit    Kind = "edit"
	Move    Kind = "move"
	Delete  Kind = "delete"
	Execute Kind = "execute"
	Think   Kind = "think"
	Other   Kind = "other"
)

// Call is an agent's use of a tool, as far as it has been told.
type Call struct {
	ID, Title string
	Kind      Kind
	Started   time.Time
	Failed    bool

	name      string
	input     client.Object
	locations []string
	diffs     []diff
	ended     bool
}

type diff struct{ Type, Path, OldText, NewText string }

// callUpdate is any of the protocol's three ways to tell of a call. What it leaves out stays as it was.
type callUpdate struct {
	ToolCallID, Title, Name, Status string
	Kind                            Kind
	RawInput, Content               json.RawMessage
	Locations                       []struct{ Path string }
}

func (c *Call) apply(u callUpdate) {
	c.Title, c.name, c.Kind = cmp.Or(u.Title, c.Title), cmp.Or(c.name, u.Name, u.Title), cmp.Or(u.Kind, c.Kind)
	if input, err := client.ParseObject(u.RawInput); err == nil && len(input) > 0 {
		c.input = input
	}
	if c.Kind == Execute && c.input.Has("server") && !c.input.Has("command") { // Codex's account of an MCP tool
		c.Kind, c.name = Other, "mcp__"+c.input.String("server")+"__"+c.input.String("tool")
	}
	if len(u.Locations) > 0 {
		c.locations = nil
	}
	for _, location := range u.Locations {
		c.locations = append(c.locations, location.Path)
	}
	var diffs []diff
	_ = json.Unmarshal(u.Content, &diffs) // other content has none
	if diffs = slices.DeleteFunc(diffs, func(d diff) bool { return d.Type != "diff" }); len(diffs) > 0 {
		c.diffs = diffs
	}
}

// Paths returns the files that the call names, as it names them.
func (c Call) Paths() []string {
	paths := append(slices.Clone(c.locations), c.input.String("file_path", "filePath", "filepath", "fileName", "notebook_path", "path"))
	for _, d := range c.diffs {
		paths = append(paths, d.Path)
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}

// Writes returns the writes that the call spells out. It may make others.
func (c Call) Writes() (writes []client.Write) {
	for _, d := range c.diffs {
		if d.OldText == "" {
			writes = append(writes, client.Put(d.Path, d.NewText))
		} else {
			writes = append(writes, client.Edit(d.Path, client.Replacement{Old: d.OldText, New: d.NewText}))
		}
	}
	return writes
}

// Command returns the command line that the call runs, and the folder if it names one.
func (c Call) Command() (line, dir string) {
	words := c.input.List("command")
	quoted := make([]string, len(words))
	for i, word := range words {
		text, _ := word.(string)
		quoted[i], _ = syntax.Quote(text, syntax.LangBash) // no program can be given a word that fails
	}
	return cmp.Or(c.input.String("command", "cmd"), strings.Join(quoted, " "), c.Title), c.input.String("cwd", "workdir", "dir_path")
}

// Lent reports whether the call is of one of these tools of the [ToolServer]. Each agent has its own way to say so.
func (c Call) Lent(tools []string) bool {
	if c.Kind != Other && c.Kind != "" {
		return false // the model chooses the title of a command or an edit
	}
	return slices.ContainsFunc(tools, func(tool string) bool {
		spellings := []string{"mcp__" + ToolServer + "__" + tool, ToolServer + "-" + tool, ToolServer + "_" + tool}
		return slices.Contains(spellings, c.name) || strings.HasPrefix(c.ID, "mcp_"+ToolServer+"_"+tool+"__")
	})
}

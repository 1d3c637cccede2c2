package brief

import (
	"fmt"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/domain/knowledge/memory"
)

// Markdown words the briefing, with what binds set apart from what was merely written.
func (b Briefing) Markdown() string {
	var page text.Page
	page.List("Elements, best first", text.Strings(b.Elements), more(b.Omitted.Elements, ""))
	page.List("Likely files", b.Files)
	page.List("Rules (binding)", text.Strings(b.Rules), more(b.Omitted.Rules, ", which run_conformance_check applies too"))
	page.List("Decisions (binding)", text.Strings(b.Decisions), more(b.Omitted.Decisions, ": `abumi why FILE` lists them"))
	page.List("Memories (not binding)", memory.Lines(b.Memories, memoryLength), more(b.Omitted.Memories, ": ask recall"))
	for _, notice := range b.Notices {
		page.Paragraph(notice)
	}
	return page.String()
}

func more(n int, how string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("and %d more%s", n, how)
}

// String gives the element on one line.
func (e Element) String() string {
	line := e.ID
	if !strings.HasSuffix("."+e.ID, "."+e.Name) {
		line += ", " + e.Name
	}
	line += " (" + string(e.Kind) + ")"
	if e.Description != "" {
		line += ": " + strings.TrimSuffix(e.Description, ".")
	}
	if len(e.Code) > 0 {
		line += ". Code: `" + strings.Join(e.Code, "`, `") + "`"
	}
	if len(e.Owners) > 0 {
		line += ". Owners: " + strings.Join(e.Owners, ", ")
	}
	return line
}

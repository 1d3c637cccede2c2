package interchange

import (
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/core/model"
	"abumi/internal/domain/architecture/interchange/flat"
	"abumi/internal/domain/architecture/interchange/mermaid"
	"abumi/internal/domain/architecture/interchange/structurizr"
	"abumi/internal/domain/project"
)

// Formats lists what [Export] writes.
func Formats() []string { return []string{"structurizr", "mermaid", "json", "context"} }

// Export returns the project's model in a format, and perhaps a note for the reader.
// A Mermaid chart can be narrowed to one element.
func Export(p *project.Project, format, element string) (data []byte, note string, err error) {
	r, err := p.RequireRecord()
	if err != nil {
		return nil, "", err
	}
	format = strings.ToLower(format)
	var focus *model.Element
	if element != "" {
		if focus, err = r.Model.Find(element); err != nil {
			return nil, "", err
		}
	}
	switch {
	case format == "mermaid":
		data, note = mermaid.Write(r.Model, focus)
	case focus != nil:
		err = fault.Invalid.Errorf("only a Mermaid chart can be narrowed to an element: the other formats hold the whole model")
	case format == "structurizr":
		data = structurizr.WriteDSL(r.Model, title(r.Model))
	case format == "json":
		data, err = flat.Write(r.Model)
	case format == "context":
		data, err = writeContext(r)
	default:
		err = fault.Invalid.Errorf("%q is not a format: %s", format, diag.Suggest(format, Formats()))
	}
	return data, note, err
}

// title names the workspace after the first system that has parts.
func title(m *model.Model) string {
	for _, e := range m.Roots() {
		if len(e.Children) > 0 {
			return e.Title()
		}
	}
	return "Architecture"
}

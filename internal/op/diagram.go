package op

import (
	"context"

	"abumi/internal/domain/architecture/diagram"
)

func diagramOperations() []Operation {
	return []Operation{GetDiagram.Operation(), ExportDiagram.Operation(), DescribeElement.Operation(), ListImports.Operation(), CompareDiagrams.Operation()}
}

// DiagramInput asks for a view.
type DiagramInput struct {
	diagram.Request
	Drift bool `json:"drift,omitempty" jsonschema:"Count each box's and link's drift too."`
}

// GetDiagram lays out a view.
var GetDiagram = Define(Spec{
	Name: "get_diagram", Scope: Read,
	Summary: "Lay out one level of the C4 model, with the relations that the code and the model show.",
}, func(ctx context.Context, call *Call, in DiagramInput) (diagram.View, error) {
	return diagram.Draw(ctx, call.Project, in.Request, in.Drift)
})

// Picture is a view as a file.
type Picture struct {
	SVG     string `json:"svg"`
	Folded  int    `json:"folded"`
	Undrawn int    `json:"undrawn"`
}

// Markdown gives the file.
func (p Picture) Markdown() string { return p.SVG }

// ExportDiagram draws a view as SVG.
var ExportDiagram = Define(Spec{
	Name: "export_diagram", Scope: Read,
	Summary: "Draw one level of the C4 model as an SVG file.",
}, func(ctx context.Context, call *Call, in diagram.Request) (Picture, error) {
	view, err := diagram.Draw(ctx, call.Project, in, false)
	if err != nil {
		return Picture{}, err
	}
	file, err := view.SVG()
	return Picture{string(file), view.Folded, view.Undrawn}, err
})

// ElementInput names an element.
type ElementInput struct {
	Element string `json:"element"`
}

// DescribeElement says what stands behind a box.
var DescribeElement = Define(Spec{
	Name: "describe_element", Scope: Read,
	Summary: "Give an element's owners, decisions, rules, findings, neighbours and files.",
}, func(ctx context.Context, call *Call, in ElementInput) (diagram.Detail, error) {
	return diagram.Describe(ctx, call.Project, in.Element)
})

// ImportsInput names a link of a view.
type ImportsInput struct {
	Inside string `json:"inside" jsonschema:"As get_diagram gave it."`
	From   string `json:"from"`
	To     string `json:"to"`
}

// ListImports says what stands behind a link.
var ListImports = Define(Spec{
	Name: "list_imports", Scope: Read,
	Summary: "List the imports behind a link of the diagram, with file and line.",
}, func(ctx context.Context, call *Call, in ImportsInput) (diagram.Evidence, error) {
	return diagram.Behind(ctx, call.Project, in.Inside, in.From, in.To)
})

// CompareDiagrams shows what a change request does to the picture.
var CompareDiagrams = Define(Spec{
	Name: "compare_diagrams", Scope: Read, Reach: Shared,
	Summary: "Lay out the model before and after an open change request.",
}, func(ctx context.Context, call *Call, in ChangeInput) (diagram.Comparison, error) {
	return diagram.Compare(ctx, call.Project, in.ID)
})

package mcpserver

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"abumi/internal/base/golden"
	"abumi/internal/op"
)

// TestToolSnapshots makes any change to what clients see of a tool show in review.
func TestToolSnapshots(t *testing.T) {
	var files []string
	for _, o := range op.Offered(op.Full) {
		data, err := op.Marshal(toolOf(o), true)
		if err != nil {
			t.Fatal(err)
		}
		golden.Check(t, "testdata/"+o.Name+".json", append(data, '\n'))
		files = append(files, o.Name+".json")
	}
	entries, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if !slices.Contains(files, entry.Name()) {
			t.Errorf("%s is the snapshot of a tool that is gone", entry.Name())
		}
	}
}

func TestProfiles(t *testing.T) {
	if n := len(op.Offered(op.Coding)); n > 16 {
		t.Errorf("the coding profile has %d tools", n)
	}
	for _, o := range op.All() {
		if o.Scope != op.Review {
			continue
		}
		if _, err := op.Tool(o.Name); err == nil || o.Profile != "" {
			t.Errorf("%s is a person's alone, and is offered to agents", o.Name)
		}
	}
}

// TestReference keeps the reference page what the catalogue says.
func TestReference(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Tools\n\n<!-- Generated from the catalogue by `make golden`. -->\n\n" +
		"`abumi mcp` offers the coding profile, and `abumi mcp --profile full` and `abumi call` offer all. " +
		"Each tool returns Markdown and a structured result, and takes an optional `projectId`.\n")
	for _, profile := range []op.Profile{op.Coding, op.Full} {
		fmt.Fprintf(&page, "\n## In the %s profile\n", profile)
		for _, o := range op.Offered(profile) {
			if o.Profile == profile {
				describe(&page, o)
			}
		}
	}
	golden.Check(t, "../../../docs/tools.md", []byte(page.String()))
}

func describe(page *strings.Builder, o op.Operation) {
	fmt.Fprintf(page, "\n### %s\n\n%s\n\n", o.Name, o.Summary)
	in := o.Input()
	if arguments := in.PropertyOrder[:len(in.PropertyOrder)-1]; len(arguments) > 0 {
		page.WriteString("| Argument | Type | |\n|---|---|---|\n")
		for _, name := range arguments {
			kind := typeOf(in.Properties[name])
			if slices.Contains(in.Required, name) {
				kind += ", required"
			}
			fmt.Fprintf(page, "| `%s` | %s | %s |\n", name, kind, strings.ReplaceAll(in.Properties[name].Description, "|", `\|`))
		}
		page.WriteString("\n")
	}
	fmt.Fprintf(page, "Result: `%s`.\n", strings.Join(o.Output().PropertyOrder, "`, `"))
}

func typeOf(s *jsonschema.Schema) string {
	switch {
	case s.Items != nil:
		return "list of " + typeOf(s.Items)
	case s.Enum != nil:
		return "`" + strings.ReplaceAll(strings.Trim(fmt.Sprint(s.Enum), "[]"), " ", "`, `") + "`"
	case s.Type == "object":
		return "{`" + strings.Join(s.PropertyOrder, "`, `") + "`}"
	default:
		return s.Type
	}
}

package console_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"abumi/internal/base/golden"
	"abumi/internal/op"
)

// The pages are type-checked against this file, so they cannot drift from the API.
func TestTypesFollowTheCatalogue(t *testing.T) {
	var out strings.Builder
	out.WriteString("// Generated from the catalogue of operations by `make golden`. Do not edit.\n\ninterface Operations {\n")
	for _, o := range op.All() {
		fmt.Fprintf(&out, "  %s: {\n    input: %s;\n    output: %s;\n  };\n", o.Name, typeOf(o.Input()), typeOf(o.Output()))
	}
	out.WriteString("}\n")
	golden.Check(t, "types/operations.d.ts", []byte(out.String()))
}

func typeOf(s *jsonschema.Schema) string {
	if s == nil {
		return "unknown"
	}
	if len(s.Enum) > 0 {
		values := make([]string, len(s.Enum))
		for i, value := range s.Enum {
			values[i] = strconv.Quote(fmt.Sprint(value))
		}
		return strings.Join(values, " | ")
	}
	kind := s.Type
	if len(s.Types) == 2 && s.Types[0] == "null" { // results never hold null
		kind = s.Types[1]
	}
	switch kind {
	case "string", "boolean", "number":
		return kind
	case "integer":
		return "number"
	case "array":
		return "Array<" + typeOf(s.Items) + ">"
	case "object":
		return objectType(s)
	}
	return "unknown"
}

func objectType(s *jsonschema.Schema) string {
	if len(s.Properties) == 0 {
		return "Record<string, " + typeOf(s.AdditionalProperties) + ">"
	}
	var fields []string
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		mark := "?"
		if slices.Contains(s.Required, name) {
			mark = ""
		}
		fields = append(fields, name+mark+": "+typeOf(s.Properties[name]))
	}
	return "{ " + strings.Join(fields, "; ") + " }"
}

package op

import (
	"github.com/google/jsonschema-go/jsonschema"

	"abumi/internal/base/jsonshape"
)

// projectKey is the argument that every operation takes.
const projectKey = "projectId"

func inputSchema[In any]() *jsonschema.Schema {
	s := jsonshape.For[In]()
	if s.Properties == nil {
		s.Properties = map[string]*jsonschema.Schema{}
	}
	s.Properties[projectKey] = &jsonschema.Schema{Type: "string", Description: "Needed only where more than one project fits."}
	s.PropertyOrder = append(s.PropertyOrder, projectKey)
	return s
}

package op

import (
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// projectKey is the argument that every operation takes.
const projectKey = "projectId"

func inputSchema[In any]() *jsonschema.Schema {
	s := SchemaOf[In]()
	if s.Properties == nil {
		s.Properties = map[string]*jsonschema.Schema{}
	}
	s.Properties[projectKey] = &jsonschema.Schema{Type: "string", Description: "Needed only where more than one project fits."}
	s.PropertyOrder = append(s.PropertyOrder, projectKey)
	return s
}

// SchemaOf returns the schema of a struct with the tags that the package comment describes.
func SchemaOf[T any]() *jsonschema.Schema {
	s, err := jsonschema.For[T](nil)
	if err != nil {
		panic(err) // a fault in an operation's structs, which the snapshot test meets first
	}
	refine(s, reflect.TypeFor[T]())
	return s
}

// refine adds the enum tags, and takes out null as a type: results never hold
// it, and some models' APIs refuse a list of types.
func refine(s *jsonschema.Schema, t reflect.Type) {
	if len(s.Types) == 2 && s.Types[0] == "null" {
		s.Type, s.Types = s.Types[1], nil
	}
	switch t.Kind() {
	case reflect.Pointer:
		refine(s, t.Elem())
	case reflect.Slice:
		if s.Items != nil {
			refine(s.Items, t.Elem())
		}
	case reflect.Struct:
		for _, f := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			if property := s.Properties[name]; property != nil {
				refine(property, f.Type)
				addEnum(property, f.Tag.Get("enum"))
			}
		}
	}
}

func addEnum(s *jsonschema.Schema, values string) {
	if values == "" || s.Enum != nil {
		return
	}
	for value := range strings.SplitSeq(values, ",") {
		s.Enum = append(s.Enum, value)
	}
}

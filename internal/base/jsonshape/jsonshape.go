// Package jsonshape derives the JSON Schemas that models are given from Go structs.
//
// A field is required unless its json tag says omitempty or omitzero, a
// jsonschema tag describes it, and an enum tag lists its values.
package jsonshape

import (
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// For returns the schema of a T. It panics on a type that has none, which any test of that type meets first.
func For[T any]() *jsonschema.Schema {
	s, err := jsonschema.For[T](nil)
	if err != nil {
		panic(err)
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

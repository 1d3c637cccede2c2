package yamlfile

import (
	"reflect"
	"strings"
)

type object = map[string]any

// Schema returns the JSON Schema of the files that [Decode] reads into a T, ready to marshal.
func Schema[T any](title string) map[string]any {
	definitions := object{}
	schema := structSchema(reflect.TypeFor[T](), definitions)
	schema["$schema"] = "http://json-schema.org/draft-07/schema#"
	schema["title"] = title
	if len(definitions) > 0 {
		schema["definitions"] = definitions
	}
	return schema
}

func schemaOf(t reflect.Type, definitions object) object {
	switch {
	case t.Kind() == reflect.Pointer:
		return schemaOf(t.Elem(), definitions)
	case t == reflect.TypeFor[Word]():
		return object{"type": []string{"string", "number"}}
	case t.Implements(reflect.TypeFor[mapper]()):
		return object{"type": []string{"object", "null"}, "additionalProperties": schemaOf(t.Elem().Field(1).Type, definitions)}
	case t.Kind() == reflect.Slice:
		item := schemaOf(t.Elem(), definitions)
		return object{"anyOf": []object{{"type": "array", "items": item}, item}}
	case t.Kind() == reflect.Struct && t.Name() == "":
		return structSchema(t, definitions)
	case t.Kind() == reflect.Struct:
		name := strings.TrimSuffix(t.Name(), "Spec")
		if _, begun := definitions[name]; !begun {
			definitions[name] = nil // a struct may hold itself
			definitions[name] = structSchema(t, definitions)
		}
		return object{"allOf": []object{{"$ref": "#/definitions/" + name}}}
	case choicesOf(t) != nil:
		return object{"enum": choicesOf(t)}
	case t.Kind() == reflect.String:
		return object{"type": "string"}
	case t.Kind() == reflect.Bool:
		return object{"type": "boolean"}
	default:
		return object{"type": "number"}
	}
}

func structSchema(t reflect.Type, definitions object) object {
	properties := object{}
	schema := object{"type": []string{"object", "null"}, "properties": properties, "additionalProperties": false}
	var required []string
	var short object
	for _, f := range shapeOf(t).fields {
		property := schemaOf(t.FieldByIndex(f.index).Type, definitions)
		if f.doc != "" {
			property["description"] = f.doc
		}
		properties[f.name] = property
		if f.required {
			required = append(required, f.name)
			schema["required"], schema["type"] = required, "object"
		}
		if f.short {
			short = property
		}
	}
	if short != nil {
		return object{"anyOf": []object{short, schema}}
	}
	return schema
}

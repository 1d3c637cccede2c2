package op

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// MaxArguments is the most bytes of JSON that one call may bring.
const MaxArguments = 16 << 20

// maxValues is the most values in it. Once parsed, a short one takes a hundred times its bytes.
const maxValues = 200_000

// CheckValues refuses JSON that has too many values to parse. Any other mistake is left to its parser.
func CheckValues(data []byte) error {
	if len(data) <= 2*maxValues {
		return nil
	}
	tokens := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for values := 0; values <= maxValues; {
		token, err := tokens.ReadToken()
		if err != nil {
			return nil //nolint:nilerr // it is the end, or as far as a parser will come
		}
		if kind := token.Kind(); kind != ']' && kind != '}' {
			values++
		}
	}
	return fault.Invalid.Errorf("there are more than %d values: send less at a time", maxValues)
}

// mostProblems of one call are worded.
const mostProblems = 10

func decodeArguments(tool string, schema *jsonschema.Resolved, data []byte, call *Call, into any) error {
	if len(data) > MaxArguments {
		return fault.Invalid.Errorf("%s: the arguments are larger than %d MB: send less at a time", tool, MaxArguments>>20)
	}
	arguments, err := parseArguments(data)
	if fault.KindOf(err) == fault.Invalid {
		return fmt.Errorf("%s: %w", tool, err)
	} else if err != nil {
		return fault.Invalid.Errorf("%s: the arguments must be one JSON object: %w", tool, err)
	}
	var problems []string
	conform(arguments, schema.Schema(), "", &problems)
	if len(problems) > 0 {
		return fault.Invalid.Errorf("%s: %s", tool, strings.Join(problems[:min(len(problems), mostProblems)], "; "))
	}
	if err := schema.Validate(arguments); err != nil {
		return fault.Invalid.Errorf("%s: %s", tool, text.Clip(strings.TrimPrefix(err.Error(), "validating root: "), 400))
	}
	if id, _ := arguments[projectKey].(string); id != "" && call.Caller.Key == nil { // a server has opened the project that is named
		if err := checkProject(call.Project, id); err != nil {
			return err
		}
	}
	data, err = json.Marshal(arguments)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fault.Invalid.Errorf("%s: %w", tool, err)
	}
	return nil
}

func parseArguments(data []byte) (map[string]any, error) {
	var value any
	if data = bytes.TrimSpace(text.Decode(data)); len(data) > 0 {
		if err := CheckValues(data); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(data, &value); err != nil {
			return nil, err
		}
	}
	if value == nil {
		return map[string]any{}, nil
	}
	if arguments, ok := value.(map[string]any); ok {
		return arguments, nil
	}
	return nil, fmt.Errorf("this is %s", wordType(typeOf(value)))
}

// conform returns value as its schema would have it, where the meaning is plain:
// one item for a list, null for a value left out, a choice in other letter case,
// JSON inside a string. For the mistakes that callers make most, it words the remedy.
func conform(value any, s *jsonschema.Schema, path string, problems *[]string) any {
	value = unquote(value, s.Type)
	if _, isList := value.([]any); s.Type == "array" && !isList {
		value = []any{value}
	}
	if !hasType(value, s.Type) {
		*problems = append(*problems, fmt.Sprintf("%s must be %s, not %s", path, wordType(s.Type), wordType(typeOf(value))))
		return value
	}
	switch given := value.(type) {
	case []any:
		for i := 0; i < len(given) && s.Items != nil && len(*problems) < mostProblems; i++ {
			given[i] = conform(given[i], s.Items, fmt.Sprintf("%s[%d]", path, i), problems)
		}
	case map[string]any:
		if s.Properties != nil {
			conformObject(given, s, path, problems)
		}
	case string:
		if s.Enum != nil {
			return conformChoice(given, s, path, problems)
		}
	}
	return value
}

// unquote gives the value of the wanted type that a string spells. Models often send "3" or "[\"a\"]".
func unquote(value any, want string) any {
	var inner any
	if s, ok := value.(string); ok && want != "string" && CheckValues([]byte(s)) == nil && json.Unmarshal([]byte(s), &inner) == nil && typeOf(inner) == want {
		return inner
	}
	return value
}

func hasType(value any, want string) bool {
	return want == "" || typeOf(value) == want || want == "number" && typeOf(value) == "integer"
}

// typeOf gives the schema type of a decoded value.
func typeOf(value any) string {
	switch value := value.(type) {
	case string:
		return "string"
	case bool:
		return "boolean"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	case float64:
		if value == math.Trunc(value) {
			return "integer"
		}
		return "number"
	}
	return "null"
}

func wordType(name string) string {
	switch name {
	case "null":
		return name
	case "array", "object", "integer":
		return "an " + name
	}
	return "a " + name
}

func conformObject(object map[string]any, s *jsonschema.Schema, path string, problems *[]string) {
	if path != "" {
		path += "."
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		switch property := s.Properties[key]; {
		case len(*problems) >= mostProblems:
		case property == nil:
			*problems = append(*problems, fmt.Sprintf("unknown argument %q: %s", text.Clip(path+key, 80), diag.Suggest(key, s.PropertyOrder)))
		case object[key] == nil, object[key] == "" && property.Enum != nil:
			delete(object, key)
		default:
			object[key] = conform(object[key], property, path+key, problems)
		}
	}
	for _, key := range s.Required {
		if _, given := object[key]; !given {
			*problems = append(*problems, fmt.Sprintf("%q is required", path+key))
		}
	}
}

func conformChoice(given string, s *jsonschema.Schema, path string, problems *[]string) string {
	var choices []string
	for _, choice := range s.Enum {
		if choices = append(choices, fmt.Sprint(choice)); strings.EqualFold(given, fmt.Sprint(choice)) {
			return fmt.Sprint(choice)
		}
	}
	*problems = append(*problems, fmt.Sprintf("%s cannot be %q: %s", path, text.Clip(given, 80), diag.Suggest(given, choices)))
	return given
}

func checkProject(p *project.Project, id string) error {
	config, err := p.Config()
	if server, _ := p.Server(context.Background()); server != nil && server.Project == id {
		return nil
	}
	if err == nil && config.Project != id {
		return fault.NotFound.Errorf("the project here is not %q: leave %s out", text.Clip(id, 80), projectKey)
	}
	return err
}

package op

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// MaxArguments is the most bytes of JSON that one call may bring.
const MaxArguments = 16 << 20

func decodeArguments(tool string, schema *jsonschema.Resolved, data []byte, p *project.Project, into any) error {
	if len(data) > MaxArguments {
		return fault.Invalid.Errorf("%s: the arguments are larger than %d MB: send less at a time", tool, MaxArguments>>20)
	}
	var arguments map[string]any
	if data = bytes.TrimSpace(text.Decode(data)); len(data) > 0 {
		if err := json.Unmarshal(data, &arguments); err != nil {
			return fault.Invalid.Errorf("%s: the arguments must be one JSON object: %w", tool, err)
		}
	}
	if arguments == nil {
		arguments = map[string]any{}
	}
	var problems []string
	conform(arguments, schema.Schema(), "", &problems)
	if len(problems) > 0 {
		return fault.Invalid.Errorf("%s: %s", tool, strings.Join(problems[:min(len(problems), 10)], "; "))
	}
	if err := schema.Validate(arguments); err != nil {
		return fault.Invalid.Errorf("%s: %s", tool, text.Clip(strings.TrimPrefix(err.Error(), "validating root: "), 400))
	}
	if id, _ := arguments[projectKey].(string); id != "" {
		if err := checkProject(p, id); err != nil {
			return err
		}
	}
	data, err := json.Marshal(arguments)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fault.Invalid.Errorf("%s: %w", tool, err)
	}
	return nil
}

// conform returns value as its schema would have it, where the meaning is
// plain: one item for a list, null for a value left out, a choice in other
// letter case. For the mistakes that callers make most, it words the remedy.
func conform(value any, s *jsonschema.Schema, path string, problems *[]string) any {
	switch s.Type {
	case "array":
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		for i := range items {
			items[i] = conform(items[i], s.Items, fmt.Sprintf("%s[%d]", path, i), problems)
		}
		return items
	case "object":
		if object, ok := value.(map[string]any); ok && s.Properties != nil {
			conformObject(object, s, path, problems)
		}
	case "string":
		if given, ok := value.(string); ok && s.Enum != nil {
			return conformChoice(given, s, path, problems)
		}
	}
	return value
}

func conformObject(object map[string]any, s *jsonschema.Schema, path string, problems *[]string) {
	if path != "" {
		path += "."
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		switch property := s.Properties[key]; {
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
	if err == nil && config.Project != id {
		return fault.NotFound.Errorf("the project here is not %q: leave %s out", text.Clip(id, 80), projectKey)
	}
	return err
}

package llm

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// ChatIn is [Client.Chat] with a reply that the server holds to a schema, if it can. Check it with [Fit].
func (c *Client) ChatIn(ctx context.Context, r Request, schema *jsonschema.Schema) (Reply, error) {
	return c.complete(ctx, r, map[string]any{"type": "json_schema", "json_schema": map[string]any{"name": "answer", "schema": schema}})
}

// Fit decodes the JSON object in what a model wrote, if it fits the schema. A null counts as left out.
func Fit(reply string, schema *jsonschema.Schema, out any) error {
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return err
	}
	var object map[string]any
	if json.Unmarshal([]byte(reply), &object) != nil || object == nil {
		// Prose before the answer may have braces of its own.
		if i := strings.LastIndex(reply, "```json"); i >= 0 {
			reply = reply[i:]
		}
		start, end := strings.IndexByte(reply, '{'), strings.LastIndexByte(reply, '}')
		if start < 0 || end < start {
			return errors.New("it holds no JSON object")
		}
		if err := json.Unmarshal([]byte(reply[start:end+1]), &object); err != nil {
			return err
		}
	}
	dropNulls(object, schema)
	if err := resolved.Validate(object); err != nil {
		return err
	}
	plain, err := json.Marshal(object)
	if err != nil {
		return err
	}
	return json.Unmarshal(plain, out)
}

// dropNulls also takes null for an empty list.
func dropNulls(value any, schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropNulls(item, schema.Items)
		}
	case map[string]any:
		for key, member := range value {
			switch property := schema.Properties[key]; {
			case member != nil:
				dropNulls(member, property)
			case property != nil && property.Type == "array":
				value[key] = []any{}
			default:
				delete(value, key)
			}
		}
	}
}

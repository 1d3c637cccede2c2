package op

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	classic "github.com/go-json-experiment/json/v1"
)

// Marshal gives a result as every front end shows it. An empty list is [], never null.
func Marshal(result any, indented bool) ([]byte, error) {
	options := []json.Options{
		classic.DefaultOptionsV1(), json.FormatNilSliceAsNull(false), json.FormatNilMapAsNull(false), jsontext.EscapeForHTML(false),
	}
	if indented {
		options = append(options, jsontext.WithIndent("  "))
	}
	data, err := json.Marshal(result, options...)
	if err != nil {
		return nil, fmt.Errorf("write the result: %w", err)
	}
	return data, nil
}

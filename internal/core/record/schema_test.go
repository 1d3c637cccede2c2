package record_test

import (
	"encoding/json"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"abumi/internal/base/golden"
	"abumi/internal/core/record"
)

func TestSchemas(t *testing.T) {
	examples := map[string]struct{ good, bad string }{
		"config":   {"{guard: high, exclude: vendor/**}", "{guard: low}"},
		"model":    {"elements: {a: {code: a/**, uses: [b, {to: c}]}}", "elements: {a: {kind: service}}"},
		"rules":    {"rules: {a: {ignore: tests, layers: [a, [b, c]]}, b: {ban: [pg]}, c: {declared: {}}}", "rules: {a: {forbid: {from: a}}}"},
		"policy":   {"confidential: {paths: secrets/**}", "confidental: secrets/**"},
		"baseline": {"baseline: {a: {b.go: [c, c]}}", "baseline: {a: [b.go]}"},
	}
	for name, schema := range record.Schemas() {
		data, err := json.MarshalIndent(schema, "", "  ")
		if err != nil {
			t.Fatal(err)
		}
		golden.Check(t, "../../../schemas/"+name+".json", append(data, '\n'))
		var parsed jsonschema.Schema
		if err := json.Unmarshal(data, &parsed); err != nil {
			t.Fatal(err)
		}
		resolved, err := parsed.Resolve(nil)
		if err != nil {
			t.Fatal(err)
		}
		for example, want := range map[string]bool{examples[name].good: true, examples[name].bad: false} {
			var value any
			if err := yaml.Unmarshal([]byte(example), &value); err != nil {
				t.Fatal(err)
			}
			if err := resolved.Validate(value); (err == nil) != want {
				t.Errorf("%s: %s: %v", name, example, err)
			}
		}
	}
}

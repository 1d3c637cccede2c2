package record

import (
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/conformance/baseline"
	"abumi/internal/core/model"
	"abumi/internal/core/policy"
	"abumi/internal/core/rule"
)

// Schemas returns the JSON Schema of each file of the record, ready to marshal, by the file's name without .yaml.
func Schemas() map[string]map[string]any {
	return map[string]map[string]any{
		"config":   yamlfile.Schema[Config]("abumi settings"),
		"model":    model.Schema(),
		"rules":    rule.Schema(),
		"baseline": baseline.Schema(),
		"policy":   policy.Schema(),
	}
}

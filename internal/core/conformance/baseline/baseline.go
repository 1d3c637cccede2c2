// Package baseline holds the violations that a team has accepted for now, so
// that it can adopt a rule before its code keeps it.
//
// An entry has no line number, and so survives any edit that keeps the violation.
package baseline

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v3"

	"abumi/internal/base/diag"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/tree"
)

// File is where the baseline is kept.
const File = ".abumi/baseline.yaml"

// Key tells a violation from others, wherever in its file it stands.
type Key struct {
	Rule    string
	Where   string // the file; for a cycle or a demand on the model, the element
	Subject string // what is imported, matched, misnamed or missing
}

// Entry excuses one violation. A file with two of the same has two entries.
type Entry struct {
	Key
	At diag.Place
}

type fileSpec struct {
	Baseline yamlfile.Map[yamlfile.Map[[]yamlfile.Word]] `yaml:"baseline" doc:"The accepted violations: by rule, then by file or element, what breaks the rule there."`
}

// Schema returns the JSON Schema of baseline.yaml.
func Schema() map[string]any { return yamlfile.Schema[fileSpec]("abumi baseline") }

// Load reads the entries, of which there are none without the file. What is wrong goes to mistakes.
func Load(t tree.Tree, mistakes *diag.List) []Entry {
	var spec fileSpec
	tree.DecodeYAML(t, File, &spec, mistakes)
	var entries []Entry
	for _, rule := range spec.Baseline {
		for _, where := range rule.Value {
			for _, subject := range where.Value {
				entries = append(entries, Entry{Key{rule.Key.Text, where.Key.Text, subject.Text}, subject.At})
			}
		}
	}
	return entries
}

// Format returns the text of a baseline with an entry for each key: in order and one a line, so that branches merge.
func Format(keys []Key) ([]byte, error) {
	keys = slices.SortedFunc(slices.Values(keys), func(a, b Key) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Where, b.Where), cmp.Compare(a.Subject, b.Subject))
	})
	file := yamlfile.Mapping()
	file.HeadComment = "Violations that are accepted for now. `abumi baseline prune` drops those that have been fixed."
	rules := last(file, "baseline", yaml.MappingNode)
	for _, k := range keys {
		subjects := last(last(rules, k.Rule, yaml.MappingNode), k.Where, yaml.SequenceNode)
		subjects.Content = append(subjects.Content, yamlfile.String(k.Subject))
	}
	return yamlfile.Format(file)
}

// last returns the value of a mapping's last key, after adding the key if that is another.
func last(mapping *yaml.Node, key string, kind yaml.Kind) *yaml.Node {
	if n := len(mapping.Content); n == 0 || mapping.Content[n-2].Value != key {
		mapping.Content = append(mapping.Content, yamlfile.String(key), &yaml.Node{Kind: kind})
	}
	return mapping.Content[len(mapping.Content)-1]
}

package manual

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"abumi/internal/core/record"
)

// pages returns the text of each page of the manual, by its path.
func pages(t *testing.T) map[string]string {
	t.Helper()
	all := map[string]string{}
	for _, pattern := range []string{"/*.md", "/docs/*.md", "/docs/*/*.md"} {
		files, _ := filepath.Glob(repository + pattern)
		for _, file := range files {
			content, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			all[file] = string(content)
		}
	}
	return all
}

func TestEveryLinkLeadsSomewhereAndEveryPageIsListed(t *testing.T) {
	all := pages(t)
	link, code := regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`), regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	for file, content := range all {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(content, ""), -1) {
			target := filepath.Join(filepath.Dir(file), cmp.Or(match[1], filepath.Base(file)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", file, err)
			} else if match[2] != "" && !slices.Contains(anchors(all[target]), match[2]) {
				t.Errorf("%s: %s has no heading for #%s", file, target, match[2])
			}
		}
		if filepath.Dir(file) == repository+"/docs" && !strings.Contains(all[repository+"/README.md"], "(docs/"+filepath.Base(file)) {
			t.Errorf("the README does not list %s", file)
		}
	}
}

// anchors returns the names that GitHub gives a page's headings.
func anchors(markdown string) (names []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(markdown, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}

// The examples of rules run in their own package, and those for CI services are not abumi's files.
func TestEveryYAMLExampleFitsOneOfTheSchemas(t *testing.T) {
	var schemas []*jsonschema.Resolved
	for _, f := range append(formats(), format{schema: record.Schemas()["model"]}, format{schema: record.Schemas()["rules"]}, format{schema: record.Schemas()["baseline"]}) {
		schema := parse(t, f.schema)
		schema.Required = nil // an example may show a part of a file
		resolved, err := schema.Resolve(nil)
		if err != nil {
			t.Fatal(err)
		}
		schemas = append(schemas, resolved)
	}
	block := regexp.MustCompile("(?s)```yaml\n(.*?)```")
	for file, content := range pages(t) {
		if strings.HasSuffix(file, "/ci.md") || strings.Contains(file, "/rules/") {
			continue
		}
		for _, match := range block.FindAllStringSubmatch(content, -1) {
			var example any
			if strings.HasPrefix(match[1], "---") {
				continue // an ADR's front matter
			}
			if err := yaml.Unmarshal([]byte(match[1]), &example); err != nil {
				t.Errorf("%s: %v", file, err)
			} else if !slices.ContainsFunc(schemas, func(s *jsonschema.Resolved) bool { return s.Validate(example) == nil }) {
				t.Errorf("%s: no file can hold this:\n%s", file, match[1])
			}
		}
	}
}

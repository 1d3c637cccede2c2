// Package manual holds the manual to the product.
package manual

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"abumi/internal/base/golden"
	"abumi/internal/core/record"
	"abumi/internal/core/team"
	"abumi/internal/domain/oversight/settings"
)

const repository = "../.."

const variables = `
## Environment

| Variable | |
|---|---|
| ABUMI_HOME | the folder of [the store](store.md), the caches and settings.yaml |
| ABUMI_ENCRYPTION_KEY | the store's key, 32 bytes in base64, in place of the key file |
| ABUMI_NEW_ENCRYPTION_KEY | the key to rotate to |
| ABUMI_DATABASE_URL | PostgreSQL, for [the server](server.md) |
| ABUMI_HOSTS | further names by which the server is reached |
| ABUMI_API_URL, ABUMI_API_KEY, ABUMI_PROJECT_ID, ABUMI_API_ALLOW_HTTP | [the team server](team.md) to use |
| ABUMI_HOOK_WAIT | how long the hook waits for that server |
| ABUMI_GUARD_BLOCK | critical, high or off: the least severity at which [the guard](guard.md) stops a write |
| ABUMI_MODEL_DIR | where the embedding model for [search](search.md) is kept |
| ABUMI_EMBED_URL, ABUMI_EMBED_MODEL, ABUMI_EMBED_KEY, ABUMI_EMBED_TIMEOUT | an embedding endpoint in its place |
| ABUMI_LLM_URL, ABUMI_LLM_MODEL, ABUMI_LLM_KEY, ABUMI_LLM_TIMEOUT | [a language model](language-model.md) |
| ABUMI_TRACE | off keeps no [traces](traces.md) |
| ABUMI_TRACE_EXPORT | otlp or langfuse. Only then are the OTEL and LANGFUSE variables read |
`

type format struct {
	file   string
	schema map[string]any
}

func formats() []format {
	schemas := record.Schemas()
	return []format{
		{".abumi/config.yaml", schemas["config"]},
		{".abumi/policy.yaml", schemas["policy"]},
		{".abumi/teams/NAME.yaml", team.Schema()},
		{"$ABUMI_HOME/settings.yaml", settings.Schema()},
	}
}

func parse(t *testing.T, schema map[string]any) *jsonschema.Schema {
	t.Helper()
	var parsed jsonschema.Schema
	data, err := json.Marshal(schema)
	if err == nil {
		err = json.Unmarshal(data, &parsed)
	}
	if err != nil {
		t.Fatal(err)
	}
	return &parsed
}

// keys lists the keys under a schema. A mapping that was listed before is listed no more.
type keys struct {
	root  *jsonschema.Schema
	seen  map[string]string
	lines []string
}

func (k *keys) under(path string, s *jsonschema.Schema) {
	if s == nil {
		return
	}
	if name, ok := strings.CutPrefix(s.Ref, "#/definitions/"); ok {
		if first, listed := k.seen[name]; !listed {
			k.seen[name] = path
			k.under(path, k.root.Definitions[name])
		} else if row := "| `" + path + "*` | As `" + first + "*`. |\n"; first != path && !slices.Contains(k.lines, row) {
			k.lines = append(k.lines, row)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		k.lines = append(k.lines, "| `"+path+name+"` | "+strings.ReplaceAll(s.Properties[name].Description, "|", `\|`)+" |\n")
		k.under(path+name+".", s.Properties[name])
	}
	k.under(path+"NAME.", s.AdditionalProperties)
	for _, other := range slices.Concat(s.AllOf, s.AnyOf, []*jsonschema.Schema{s.Items}) {
		k.under(path, other)
	}
}

func TestTheReferenceListsEverySetting(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Settings\n\n<!-- Generated from the files' schemas by `make golden`. -->\n\n" +
		"[The model](record.md) and [the rules](check.md) have pages of their own. `schemas/` has a JSON Schema of each file, for editors.\n")
	page.WriteString(regexp.MustCompile(`ABUMI_\w+`).ReplaceAllString(variables, "`$0`"))
	for _, f := range formats() {
		k := keys{root: parse(t, f.schema), seen: map[string]string{}}
		k.under("", k.root)
		page.WriteString("\n## `" + f.file + "`\n\n| Key | |\n|---|---|\n" + strings.Join(k.lines, ""))
	}
	golden.Check(t, repository+"/docs/settings.md", []byte(page.String()))

	schema, err := json.MarshalIndent(settings.Schema(), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	golden.Check(t, repository+"/schemas/settings.json", append(schema, '\n'))
}

func TestTheReferenceListsEveryVariable(t *testing.T) {
	read := regexp.MustCompile(`"(ABUMI_[A-Z_]*[A-Z])"`)
	err := filepath.WalkDir(repository+"/internal", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.HasSuffix(filepath.Dir(path), "test") {
			return err
		}
		source, err := os.ReadFile(path)
		for _, match := range read.FindAllSubmatch(source, -1) {
			if !strings.Contains(variables, string(match[1])) {
				t.Errorf("%s reads %s, which the reference lacks", path, match[1])
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

package record

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"abumi/internal/base/yamlfile"
	"abumi/internal/core/adr"
	"abumi/internal/core/model"
	"abumi/internal/core/rule"
	"abumi/internal/core/tree"
)

// SchemaFolder holds the JSON Schemas that editors read. abumi itself does not.
const SchemaFolder = Folder + "/schema"

// Start is what a new record begins with.
type Start struct {
	Model   []byte   // the text of its model file
	Rules   []byte   // likewise; nil for none
	Exclude []string // globs for what is not the project's own code
}

// Files returns the files of the new record that t does not have yet, by path.
// Each YAML file names its schema, which is among them, so that editors need no network.
func (s Start) Files(t tree.Tree, projectID string) (map[string][]byte, error) {
	config, err := s.config(t, projectID)
	if err != nil {
		return nil, err
	}
	files, schemas := map[string][]byte{}, Schemas()
	for file, content := range map[string][]byte{ConfigFile: config, model.File: s.Model, rule.File: s.Rules} {
		if content == nil || t.Type(file) != tree.Missing {
			continue
		}
		name := strings.TrimSuffix(path.Base(file), ".yaml")
		files[file] = fmt.Appendf(nil, "# yaml-language-server: $schema=%s/%s.json\n%s", path.Base(SchemaFolder), name, content)
		schema, err := json.MarshalIndent(schemas[name], "", "  ")
		if err != nil {
			return nil, fmt.Errorf("write the schema of %s: %w", file, err)
		}
		if at := SchemaFolder + "/" + name + ".json"; t.Type(at) == tree.Missing {
			files[at] = append(schema, '\n')
		}
	}
	return files, nil
}

func (s Start) config(t tree.Tree, projectID string) ([]byte, error) {
	var narrowing Config
	for _, pattern := range s.Exclude {
		narrowing.Exclude = append(narrowing.Exclude, yamlfile.Word{Text: pattern})
	}
	folders, err := adr.Folders(narrowing.Narrow(t))
	if err != nil {
		return nil, err
	}
	file := yamlfile.Mapping()
	put := func(name, comment string, value *yaml.Node) {
		key := yamlfile.String(name)
		key.HeadComment = comment
		file.Content = append(file.Content, key, value)
	}
	put("project", "Clones and worktrees with this id share sessions and memory.", yamlfile.String(projectID))
	put("adr", "The folders of the decision records. With none listed, a usual one such as "+adr.DefaultFolder+" is read.", yamlfile.Strings(folders))
	if len(s.Exclude) > 0 {
		put("exclude", "Not the project's own code, so never scanned.", yamlfile.Strings(s.Exclude))
	}
	return yamlfile.Format(file)
}

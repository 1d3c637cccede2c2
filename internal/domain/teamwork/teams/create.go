package teams

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/record"
	"abumi/internal/core/team"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// Create writes a new team file with what draft returns, and gives its path. It asks for the draft only if the name is free.
func Create(p *project.Project, name string, draft func() ([]byte, error)) (string, error) {
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }) {
		return "", fault.Invalid.Errorf("a team cannot be called %s: use letters, digits, - and _", text.Quote(name))
	}
	if taken, err := team.Find(p.Tree, name); err == nil && taken.File != "" {
		return "", fault.Invalid.Errorf("%s already exists and is left as it is: edit it, or choose another name", taken.File)
	}
	content, err := draft()
	if err != nil {
		return "", err
	}
	if schemaFile := record.SchemaFolder + "/team.json"; p.Tree.Type(schemaFile) == tree.Missing {
		schema, err := json.MarshalIndent(team.Schema(), "", "  ")
		if err == nil {
			err = p.Create(schemaFile, append(schema, '\n'))
		}
		if err != nil {
			return "", err
		}
	}
	file := team.Folder + "/" + name + ".yaml"
	return file, p.Create(file, fmt.Appendf(nil, "# yaml-language-server: $schema=../schema/team.json\n%s", content))
}

package team

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/tree"
)

// Folder holds a project's own teams.
const Folder = ".abumi/teams"

//go:embed builtin/*.yaml
var builtIn embed.FS

// Schema returns the JSON Schema of a team file.
func Schema() map[string]any { return yamlfile.Schema[Team]("abumi team") }

// All returns the project's teams, and then the built-in ones whose names they leave free.
func All(t tree.Tree) ([]Source, error) {
	var all []Source
	for _, entry := range t.List(Folder) {
		ext := path.Ext(entry.Name)
		if !strings.EqualFold(ext, ".yaml") && !strings.EqualFold(ext, ".yml") || strings.HasPrefix(entry.Name, ".") {
			continue
		}
		s := Source{Name: strings.TrimSuffix(entry.Name, ext), File: Folder + "/" + entry.Name}
		if i := slices.IndexFunc(all, called(s.Name)); i >= 0 {
			return nil, diag.List{{Place: diag.Place{File: s.File}, Message: "names the same team as " + all[i].File, Fix: "rename or remove one of them"}}
		}
		data, err := t.Read(s.File)
		if errors.Is(err, tree.ErrTooLarge) {
			return nil, diag.List{{Place: diag.Place{File: s.File}, Message: "the file is far too large for a team", Fix: "move it out of " + Folder}}
		}
		if err != nil {
			return nil, fault.Record.Errorf("read %s: %w", s.File, err)
		}
		s.Content, _ = text.Open(data)
		all = append(all, s)
	}
	for _, s := range BuiltIn() {
		if !slices.ContainsFunc(all, called(s.Name)) {
			all = append(all, s)
		}
	}
	return all, nil
}

// BuiltIn returns the teams that every project has.
func BuiltIn() []Source {
	var all []Source
	entries, _ := builtIn.ReadDir("builtin") // embedded, so it is there
	for _, entry := range entries {
		content, _ := builtIn.ReadFile("builtin/" + entry.Name())
		all = append(all, Source{Name: strings.TrimSuffix(entry.Name(), ".yaml"), Content: string(content)})
	}
	return all
}

// Find returns the team that has this name or file.
func Find(t tree.Tree, name string) (Source, error) {
	all, err := All(t)
	if err != nil {
		return Source{}, err
	}
	var names []string
	for _, s := range all {
		if names = append(names, s.Name); called(name)(s) || s.File == path.Clean(name) {
			return s, nil
		}
	}
	return Source{}, fault.NotFound.Errorf("no team is called %q: %s", text.Clip(name, 80), diag.Suggest(name, names))
}

func called(name string) func(Source) bool {
	return func(s Source) bool { return strings.EqualFold(s.Name, name) }
}

// Digest names the content.
func (s Source) Digest() string {
	sum := sha256.Sum256([]byte(s.Content))
	return hex.EncodeToString(sum[:])
}

// Where names the file, for messages.
func (s Source) Where() string {
	if s.File == "" {
		return fmt.Sprintf("built-in team %s", s.Name)
	}
	return s.File
}

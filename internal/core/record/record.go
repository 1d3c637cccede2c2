// Package record loads what binds in a project: its settings, model, decisions and rules.
package record

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/core/adr"
	"abumi/internal/core/model"
	"abumi/internal/core/rule"
	"abumi/internal/core/tree"
)

// Folder holds the record, all but its ADRs.
const Folder = ".abumi"

// Record is a project's architecture as one tree has it.
type Record struct {
	Tree      tree.Tree // without the files that the settings exclude
	Config    Config
	Model     *model.Model
	Decisions *adr.Log
	Rules     rule.Set
}

// Exists reports whether the tree has a record.
func Exists(t tree.Tree) bool { return len(t.List(Folder)) > 0 }

// Load reads the record, which is empty if the tree has none. The error is a
// [diag.List] of every mistake in it.
func Load(t tree.Tree) (*Record, error) {
	var mistakes diag.List
	checkNames(t, &mistakes)
	r := &Record{}
	r.Config, r.Tree = LoadConfig(t, &mistakes)
	r.Decisions = adr.Open(r.Tree, r.Config.adrFolders(t, &mistakes))
	r.Model = model.Load(t, &mistakes)
	r.Rules = rule.Load(t, r.Model, &mistakes)
	if err := mistakes.Err(); err != nil {
		return nil, err
	}
	return r, nil
}

// checkNames catches a file such as rules.yml, which would otherwise be passed over in silence.
func checkNames(t tree.Tree, mistakes *diag.List) {
	known := []string{"config.yaml", "model.yaml", "rules.yaml", "baseline.yaml", "policy.yaml"}
	for _, entry := range t.List(Folder) {
		ext := strings.ToLower(path.Ext(entry.Name))
		if ext != ".yaml" && ext != ".yml" || strings.HasPrefix(entry.Name, ".") || slices.Contains(known, entry.Name) {
			continue
		}
		if meant := diag.Nearest(entry.Name, known); meant != "" {
			mistakes.Add(diag.Place{File: Folder + "/" + entry.Name}, "abumi does not read a file of this name", fmt.Sprintf("rename it to %s", meant))
		}
	}
}

package adr

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"abumi/internal/base/text"
	"abumi/internal/core/tree"
)

// Folders finds where a project keeps its decisions: the folders that adr-tools
// and log4brains are set to, and at any depth those that have a usual name or
// hold files named as ADRs are. None of the results lies inside another.
func Folders(t tree.Tree) ([]string, error) {
	files, err := t.Files()
	if err != nil {
		return nil, fmt.Errorf("find the ADR folders: %w", err)
	}
	found := map[string]bool{}
	for _, file := range files {
		base := path.Base(file)
		switch {
		case base == ".adr-dir" || base == ".log4brains.yml":
			for _, dir := range configuredFolders(t, file) {
				found[dir] = true
			}
		case isDocument(base) && !isForeign(file):
			if dir := homeOf(file); dir != "" && !found[dir] && holdsDecision(t, file) {
				found[dir] = true
			}
		}
	}
	var folders []string
	for dir := range found {
		if !hasAncestor(found, dir) {
			folders = append(folders, dir)
		}
	}
	slices.Sort(folders)
	return folders, nil
}

// hasAncestor reports whether a folder above dir is in the set. The root covers only its own files.
func hasAncestor(set map[string]bool, dir string) bool {
	for dir = path.Dir(dir); dir != "."; dir = path.Dir(dir) {
		if set[dir] {
			return true
		}
	}
	return false
}

// homeOf returns the ADR folder that file would belong to by its path, or "".
func homeOf(file string) string {
	parts := strings.Split(file, "/")
	for i, part := range parts[:len(parts)-1] {
		if isUsualName(part) {
			return path.Join(parts[:i+1]...)
		}
	}
	n := splitName(strings.TrimSuffix(path.Base(file), path.Ext(file)))
	slug := strings.ToLower(n.slug)
	if n.numbered && (strings.HasPrefix(strings.ToLower(n.prefix), "adr") ||
		strings.HasSuffix(slug, "record-architecture-decisions") || strings.HasSuffix(slug, "-decision-records")) {
		return path.Dir(file)
	}
	return ""
}

func isUsualName(folder string) bool {
	switch strings.Join(words(strings.ToLower(folder)), "") {
	case "adr", "adrs", "madr", "decisions", "decisionrecords", "decisionrecord", "decisionlog", "designdecisions",
		"architecturedecisions", "architecturaldecisions", "architecturedecisionrecords", "architecturaldecisionrecords",
		"architecturedecisionrecord", "architecturedecisionlog", "意思決定", "意思決定記録", "決定記録", "設計判断":
		return true
	}
	return false
}

// isForeign reports whether file belongs to another project or to a test.
func isForeign(file string) bool {
	for part := range strings.SplitSeq(path.Dir(file), "/") {
		switch part {
		case "node_modules", "vendor", "third_party", "testdata", "fixtures", "__fixtures__", "test", "tests", "__tests__", "integration-tests":
			return true
		}
	}
	return false
}

func holdsDecision(t tree.Tree, file string) bool {
	n := readName(file)
	if n.isTemplate() || n.numbered && !isCompanion(file) {
		return true
	}
	data, err := t.Read(file)
	return err == nil && len(data) <= maxFileSize && len(parse(file, data)) > 0
}

// configuredFolders returns the folders inside the project that a settings file names.
func configuredFolders(t tree.Tree, file string) []string {
	data, err := t.Read(file)
	if err != nil || isForeign(file) {
		return nil
	}
	data = text.Decode(data)
	named := []string{string(data)}
	if path.Ext(file) == ".yml" {
		type folder struct {
			Path string `yaml:"adrFolder"`
		}
		var settings struct {
			Project struct {
				Own      folder `yaml:",inline"`
				Packages []folder
			}
		}
		_ = yaml.Unmarshal(data, &settings) // another tool's broken settings name no folder
		named = nil
		for _, f := range append(settings.Project.Packages, settings.Project.Own) {
			named = append(named, f.Path)
		}
	}
	var folders []string
	for _, dir := range named {
		dir = strings.ReplaceAll(strings.TrimSpace(dir), `\`, "/")
		if full := path.Join(path.Dir(file), dir); dir != "" && !path.IsAbs(dir) && !strings.HasPrefix(full, "..") && t.Type(full) == tree.Dir {
			folders = append(folders, full)
		}
	}
	return folders
}

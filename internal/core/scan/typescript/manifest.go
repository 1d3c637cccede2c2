package typescript

import (
	"path"
	"strings"

	"abumi/internal/core/scan"
)

const manifestName = "package.json"

func isManifest(file string) bool { return path.Base(file) == manifestName }

func readManifest(_ string, src []byte) (scan.Manifest, error) {
	root, err := parseJSON(src)
	if err != nil {
		return scan.Manifest{}, err
	}
	m := scan.Manifest{
		Name:        root.get("name").text(),
		Description: root.get("description").text(),
		Executable:  root.get("bin").exists() || root.get("scripts").get("start").exists(),
	}
	lines := scan.NewLines(src)
	for section, list := range root.members() {
		if !listsDependencies(section.name) {
			continue
		}
		for dep, version := range list.members() {
			line, _ := lines.At(dep.offset)
			name := dep.name
			if target, ok := strings.CutPrefix(version.text(), "npm:"); ok && aliased(target) != "" {
				name = aliased(target)
			}
			m.Dependencies = append(m.Dependencies, scan.Dependency{Name: name, Line: line, Dev: section.name == "devDependencies"})
		}
	}
	return m, nil
}

func listsDependencies(key string) bool {
	switch key {
	case "dependencies", "devDependencies", "peerDependencies", "optionalDependencies":
		return true
	}
	return false
}

// aliased returns the package that "name@range" or "name" stands for, and "" for a bare range.
func aliased(s string) string {
	if at := strings.LastIndexByte(s, '@'); at > 0 {
		return s[:at]
	}
	if s == "" || s[0] != '@' && s[0]-'a' >= 26 {
		return ""
	}
	return s
}

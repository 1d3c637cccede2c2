package jvm

import (
	"strings"

	"abumi/internal/core/scan"
	"abumi/internal/core/scan/tomlfile"
)

// readCatalog reads the libraries of a Gradle version catalogue, in each of their three spellings.
func readCatalog(_ string, src []byte) (scan.Manifest, error) {
	settings, err := tomlfile.Read(src)
	groups := map[string]string{}
	for _, s := range settings {
		if library, ok := strings.CutSuffix(s.Key, "/group"); ok {
			groups[library] = s.Value
		}
	}
	var m scan.Manifest
	for _, s := range settings {
		alias, ok := strings.CutPrefix(s.Key, "libraries/")
		alias, field, _ := strings.Cut(alias, "/")
		if field == "name" {
			s.Value = groups["libraries/"+alias] + ":" + s.Value
		}
		if name := withoutVersion(s.Value); ok && name != "" && !strings.HasPrefix(field, "version") {
			m.Dependencies = append(m.Dependencies, scan.Dependency{Name: name, Line: s.Line})
		}
	}
	return m, err
}

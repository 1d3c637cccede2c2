package backstage

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Find returns the catalog-info files under dir, but for those of dependencies and tests.
func Find(files fs.FS, dir string) []string {
	var names []string
	_ = fs.WalkDir(files, dir, func(name string, entry fs.DirEntry, err error) error { // a folder that cannot be read holds nothing to import
		if err == nil && entry.IsDir() && name != dir && slices.Contains([]string{".git", "node_modules", "vendor", "testdata", "__fixtures__"}, entry.Name()) {
			return fs.SkipDir
		}
		if isCatalogFile(name) {
			names = append(names, name)
		}
		return nil
	})
	return names
}

// isCatalogFile reports whether a file has the name that Backstage gives one that sits with its code.
func isCatalogFile(name string) bool {
	base := strings.ToLower(path.Base(name))
	return base == "catalog-info.yaml" || base == "catalog-info.yml"
}

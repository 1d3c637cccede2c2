package rust

import (
	"cmp"
	"slices"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/scan"
	"abumi/internal/core/scan/tomlfile"
)

const manifestName = "Cargo.toml"

// cargo is what a Cargo.toml says.
type cargo struct {
	settings     map[string][]string // all but the dependencies
	dependencies []*dependency
	workspace    bool
}

// dependency is one entry in a table of dependencies or patches.
type dependency struct {
	table     string // "dependencies", "dev-dependencies", "build-dependencies", "workspace" or "patch"
	key, name string // the name in the code, and that of the package
	path      string
	inherited bool
	line      int
}

func parseCargo(src []byte) (*cargo, error) {
	settings, err := tomlfile.Read(src)
	c := &cargo{settings: map[string][]string{}}
	entries := map[string]*dependency{}
	for _, s := range settings {
		c.workspace = c.workspace || strings.HasPrefix(s.Key, "workspace/")
		table, rest := dependencyTable(s.Key)
		if table == "" {
			c.settings[s.Key] = append(c.settings[s.Key], s.Value)
			continue
		}
		key, field, _ := strings.Cut(rest, "/")
		id := strings.TrimSuffix(s.Key, rest) + key
		d := entries[id]
		if d == nil {
			d = &dependency{table: table, key: key, name: key, line: s.Line}
			entries[id], c.dependencies = d, append(c.dependencies, d)
		}
		switch field {
		case "package":
			d.name = s.Value
		case "path":
			d.path = s.Value
		case "workspace":
			d.inherited = true
		}
	}
	return c, err
}

// dependencyTable splits a key that lies in a table of dependencies.
func dependencyTable(key string) (table, rest string) {
	table, rest, _ = strings.Cut(key, "/")
	switch table {
	case "target":
		_, rest, _ = strings.Cut(rest, "/")
		table, rest, _ = strings.Cut(rest, "/")
	case "patch":
		_, rest, _ = strings.Cut(rest, "/")
		return table, rest
	case "workspace":
		if rest, ok := strings.CutPrefix(rest, "dependencies/"); ok {
			return table, rest
		}
	}
	if !strings.HasSuffix(table, "dependencies") {
		return "", ""
	}
	return table, rest
}

func (c *cargo) get(key string) string { return cmp.Or(c.settings[key]...) }

// libraryName returns the name by which code refers to the package's library.
func (c *cargo) libraryName() string {
	return crateName(cmp.Or(c.get("lib/name"), c.get("package/name")))
}

func crateName(pkg string) string { return strings.ReplaceAll(pkg, "-", "_") }

func (c *cargo) find(table, key string) *dependency {
	if i := slices.IndexFunc(c.dependencies, func(d *dependency) bool { return d.table == table && d.key == key }); i >= 0 {
		return c.dependencies[i]
	}
	return nil
}

// readManifest lists the packages from outside: not those found by a path, nor patches.
func readManifest(_ string, src []byte) (scan.Manifest, error) {
	c, err := parseCargo(src)
	m := scan.Manifest{
		Name:        c.get("package/name"),
		Description: text.Line(c.get("package/description")),
		Executable:  c.get("bin/name") != "" || c.get("package/default-run") != "",
	}
	for _, d := range c.dependencies {
		if d.path == "" && d.table != "patch" {
			dev := strings.HasPrefix(d.table, "dev") || strings.HasPrefix(d.table, "build")
			m.Dependencies = append(m.Dependencies, scan.Dependency{Name: d.name, Line: d.line, Dev: dev})
		}
	}
	return m, err
}

package python

import (
	"cmp"
	"path"
	"strings"

	"abumi/internal/base/glob"
	"abumi/internal/core/scan"
)

func isManifest(file string) bool {
	dir, name := path.Split(file)
	switch name {
	case "pyproject.toml", "setup.cfg", "setup.py", "Pipfile":
		return true
	}
	return (strings.HasSuffix(name, ".txt") || strings.HasSuffix(name, ".in")) &&
		(strings.Contains(name, "requirements") || path.Base(dir) == "requirements")
}

func readManifest(file string, src []byte) (scan.Manifest, error) {
	all, err := settings(file, src)
	var m scan.Manifest
	seen := map[string]bool{}
	for _, s := range all {
		switch s.Key {
		case "project/name", "tool/poetry/name", "metadata/name":
			m.Name = cmp.Or(m.Name, s.Value)
		case "project/description", "tool/poetry/description", "metadata/description":
			m.Description = cmp.Or(m.Description, s.Value)
		}
		m.Executable = m.Executable || installsProgram(s)
		// A package that is named by its key may have several values, such as a version and extras.
		d, group := dependency(file, s)
		if d.Name != "" && !seen[group+"/"+d.Name] {
			seen[group+"/"+d.Name] = true
			m.Dependencies = append(m.Dependencies, d)
		}
	}
	return m, err
}

func installsProgram(s setting) bool {
	for _, prefix := range []string{"project/scripts/", "project/gui-scripts/", "tool/poetry/scripts/",
		"options/scripts", "options.entry_points/console_scripts", "options.entry_points/gui_scripts"} {
		if strings.HasPrefix(s.Key, prefix) {
			return true
		}
	}
	return false
}

// dependency returns the package that a setting asks for, if any, and the list that it is in.
func dependency(file string, s setting) (d scan.Dependency, group string) {
	d.Line = s.Line
	keys := strings.Split(s.Key, "/")
	under := func(prefix string) bool { return strings.HasPrefix(s.Key, prefix+"/") }
	switch {
	case s.Key == "project/dependencies", s.Key == "options/install_requires":
		d.Name = requirementName(s.Value)
	case s.Key == "requirement":
		d.Name, d.Dev = requirementName(s.Value), forDevelopment(file)
	case under("project/optional-dependencies"), under("options.extras_require"):
		d.Name, d.Dev = requirementName(s.Value), forDevelopment(keys[len(keys)-1])
	case under("dependency-groups") && len(keys) == 2, s.Key == "build-system/requires", s.Key == "options/tests_require",
		s.Key == "tool/uv/dev-dependencies", under("tool/pdm/dev-dependencies"):
		d.Name, d.Dev = requirementName(s.Value), true
	case under("tool/poetry/dependencies"), under("tool/poetry/dev-dependencies"):
		return byKey(d, keys[:4], keys[2] != "dependencies")
	case under("tool/poetry/group") && len(keys) > 5 && keys[4] == "dependencies":
		return byKey(d, keys[:6], keys[3] != "main")
	case under("packages"), under("dev-packages"):
		return byKey(d, keys[:2], keys[0] != "packages")
	}
	return d, s.Key
}

func byKey(d scan.Dependency, keys []string, dev bool) (_ scan.Dependency, group string) {
	if name := keys[len(keys)-1]; name != "python" {
		d.Name, d.Dev = name, dev
	}
	return d, path.Join(keys...)
}

// forDevelopment judges a file of requirements or an extra by the words in its name.
func forDevelopment(name string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' }) {
		switch word {
		case "dev", "develop", "development", "test", "tests", "testing", "doc", "docs", "lint", "typing", "ci":
			return true
		}
	}
	return false
}

// requirementName returns the package in a line such as "a[b]>=1; c", or "" for an option, a comment or a bare address.
func requirementName(line string) string {
	line = strings.TrimSpace(line)
	if _, egg, ok := strings.Cut(line, "#egg="); ok && line[0] != '#' {
		return egg[:nameEnd(egg)]
	}
	n := nameEnd(line)
	if n == 0 || !scan.IsWordByte(line[0]) || n < len(line) && !strings.ContainsAny(line[n:n+1], " \t[(<>=!~;@,#") {
		return ""
	}
	return line[:n]
}

func nameEnd(s string) int {
	n := 0
	for n < len(s) && (scan.IsWordByte(s[n]) || s[n] == '-' || s[n] == '.') {
		n++
	}
	return n
}

// matchDistribution also takes psycopg2-binary for psycopg2.
func matchDistribution(pattern, name string) bool {
	pattern, name = importName(pattern), importName(name)
	return glob.Segment(pattern, name) || glob.Segment(pattern, strings.TrimSuffix(name, "_binary"))
}

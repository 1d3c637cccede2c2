package discover

import (
	"path"
	"strconv"
	"strings"
	"unicode"

	"abumi/internal/core/model"
)

// The tags that say what an element is.
const (
	tagApp     = "app"
	tagLibrary = "library"
	tagTests   = "tests"
	tagExample = "examples"
	tagDocs    = "docs"
	tagTooling = "tooling"
)

// sideRole returns the tag of a folder that by its name accompanies a product and is no part of it, or "".
func sideRole(name string) string {
	switch name = strings.ToLower(strings.Trim(name, "_")); name {
	case "test", "tests", "e2e", "spec", "specs", "cypress", "integration-tests", "integration_tests", "e2e-tests", "acceptance",
		"bench", "benches", "benchmark", "benchmarks", "fuzz", "dtslint", "fixtures", "testdata":
		return tagTests
	case "example", "examples", "sample", "samples", "demo", "demos", "playground", "scratchpad":
		return tagExample
	case "doc", "docs", "documentation":
		return tagDocs
	case "script", "scripts", "tools", "tooling", "hack", "ci", "buildsrc", "build-logic", "gradle", "xtask":
		return tagTooling
	}
	if strings.HasPrefix(name, ".") {
		return tagTooling
	}
	return ""
}

// isSourceRoot reports whether a folder's name says only that the code is in it.
func isSourceRoot(name string) bool {
	switch strings.ToLower(name) {
	case "src", "source", "sources":
		return true
	}
	return false
}

// passesThrough reports whether a folder says nothing about the code in it, so that its children stand in its place.
func passesThrough(f *folder) bool {
	switch f.name {
	case "internal", "pkg":
		return true
	case "packages":
		return len(f.files) == 0
	case "src": // Go has packages of that name
		return f.parent.name != "internal" && f.parent.name != "pkg" || ecosystemOf(f.files) != "go"
	case "main":
		return isSourceRoot(f.parent.name)
	case "java", "kotlin":
		return f.parent.parent != nil && isSourceRoot(f.parent.parent.name)
	case "com", "org", "io", "net", "dev":
		return len(f.files) == 0 && (f.parent.name == "java" || f.parent.name == "kotlin" || isSourceRoot(f.parent.name))
	}
	return isSourceRoot(f.name) || strings.HasSuffix(f.name, "Main") && isSourceRoot(f.parent.name)
}

// holdsAssets reports whether a folder by its name serves the package around it, and is nothing by itself.
func holdsAssets(name string) bool {
	switch strings.ToLower(name) {
	case "static", "templates", "assets", "public", "wwwroot", "locale", "locales", "migrations":
		return true
	}
	return false
}

// isFacade reports whether a file stands for its folder: it starts it, gathers it or documents it.
func isFacade(file string) bool {
	switch stem(file) {
	case "__init__", "__main__", "index", "mod", "lib", "main", "doc", "package-info", "module-info", "Program":
		return true
	}
	return false
}

// shortName returns a package's name without its scope, host or major version.
func shortName(name string) string {
	dir, last := path.Split(name)
	if version, ok := strings.CutPrefix(last, "v"); ok && dir != "" && version != "" && strings.Trim(version, "0123456789") == "" {
		return path.Base(dir)
	}
	return last
}

// firstWord returns the start of a name up to its first separator or change to upper case.
func firstWord(name string) string {
	lower := false
	for i, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) || lower && unicode.IsUpper(r) {
			return name[:i]
		}
		lower = unicode.IsLower(r)
	}
	return name
}

// keyFor keeps the letter case, since maintainers know a folder by its spelling.
func keyFor(name string) string { return model.KeyFor(strings.Trim(name, "_")) }

// freeKey returns the first of the names that no sibling has as its key, or else the last with a number.
func freeKey(taken map[string]bool, names ...string) string {
	key := ""
	for i := 0; key == "" || taken[strings.ToLower(key)]; i++ {
		if key = keyFor(names[min(i, len(names)-1)]); i >= len(names) {
			key += "-" + strconv.Itoa(i-len(names)+2)
		}
	}
	taken[strings.ToLower(key)] = true
	return key
}

package typescript

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// localPackage finds the project's own package of this name as seen from dir.
// Where a dependency says that there is one and it is missing, it returns nil and true.
func (r *resolver) localPackage(dir, name string) (p *pkg, isLocal bool) {
	var version string
	declarer := r.declarer(dir, name)
	if declarer != nil {
		version = declarer.dependencies[name]
	}
	protocol, rest, _ := strings.Cut(version, ":")
	switch {
	case protocol == "npm" && aliased(rest) != "" && aliased(rest) != name:
		return nil, false
	case protocol == "file", protocol == "link", protocol == "portal", protocol == "workspace" && isRelative(rest):
		at := path.Join(declarer.dir, rest)
		if isOutside(at) || path.IsAbs(rest) || r.files.Type(at) != tree.Dir {
			return nil, false // an archive, or a folder of another project
		}
		if p = r.packageOf(at); p.dir != at {
			p = &pkg{dir: at}
		}
		return p, true
	case protocol == "workspace" && aliased(rest) != "":
		name = aliased(rest)
	}
	for root := dir; ; root = path.Dir(root) {
		if at, ok := r.workspace(root)[name]; ok && !excludes(version, r.packageOf(at).root.get("version").text()) {
			return r.packageOf(at), true
		}
		if root == "." {
			break
		}
	}
	if protocol != "workspace" {
		return nil, false
	}
	// Some other tool, such as Rush, lists the workspaces.
	if at, ok := r.anywhere()[name]; ok {
		return r.packageOf(at), true
	}
	return nil, true
}

// excludes reports whether a range plainly asks for another major version than a
// workspace has, in which case package managers take the published package.
func excludes(wanted, version string) bool {
	want, _, _ := strings.Cut(strings.TrimLeft(wanted, "^~"), ".")
	has, _, _ := strings.Cut(version, ".")
	_, err := strconv.Atoi(want)
	return err == nil && want != has && !strings.Contains(wanted, " ") && version != "" && !strings.HasPrefix(version, "0.0.0")
}

// workspace returns the folder of each package in the workspace whose root is dir, by name.
func (r *resolver) workspace(dir string) map[string]string {
	return r.workspaces.Get(dir, func(dir string) func() map[string]string {
		return sync.OnceValue(func() map[string]string { return r.byName(r.members(dir)) })
	})()
}

func (r *resolver) members(dir string) []string {
	var members, excluded []string
	for _, pattern := range r.workspacePatterns(dir) {
		if negated, ok := strings.CutPrefix(pattern, "!"); ok {
			excluded = append(excluded, path.Join(dir, negated))
		} else {
			members = r.expand(members, dir, segments(pattern))
		}
	}
	return slices.DeleteFunc(members, func(member string) bool {
		return slices.ContainsFunc(excluded, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, member) })
	})
}

func (r *resolver) workspacePatterns(dir string) []string {
	var pnpm struct{ Packages []string }
	if scan.ReadSettings(r.files, path.Join(dir, "pnpm-workspace.yaml"), func(src []byte) error { return yaml.Unmarshal(src, &pnpm) }) {
		return append(pnpm.Packages, ".")
	}
	p := r.packageOf(dir)
	if p.dir != dir {
		return nil
	}
	if listed := p.root.get("workspaces"); listed.exists() {
		return append(listed.texts(), listed.get("packages").texts()...)
	}
	return readJSON(r.files, path.Join(dir, "lerna.json")).get("packages").texts()
}

// segments splits a pattern at its slashes. All after a "**", or a brace, stays one segment behind a "**".
func segments(pattern string) []string {
	parts := strings.Split(path.Clean(pattern), "/")
	if i := slices.IndexFunc(parts, func(s string) bool { return s == "**" || strings.Count(s, "{") != strings.Count(s, "}") }); i >= 0 {
		return append(parts[:i:i], "**", path.Join(parts[i:]...))
	}
	return parts
}

// expand appends the folders under dir that match a pattern's segments.
func (r *resolver) expand(found []string, dir string, parts []string) []string {
	switch {
	case isOutside(dir):
		return found
	case len(parts) == 0:
		return append(found, dir)
	case parts[0] == "**":
		for _, below := range r.descendants([]string{dir}, dir) {
			if rel, _ := within(dir, below); below == dir && parts[1] == "**" || doublestar.MatchUnvalidated(parts[1], rel) {
				found = append(found, below)
			}
		}
		return found
	case !strings.ContainsAny(parts[0], "*?[{"):
		return r.expand(found, path.Join(dir, parts[0]), parts[1:])
	}
	for _, child := range r.subfolders(dir) {
		if doublestar.MatchUnvalidated(parts[0], path.Base(child)) {
			found = r.expand(found, child, parts[1:])
		}
	}
	return found
}

func (r *resolver) descendants(found []string, dir string) []string {
	for _, child := range r.subfolders(dir) {
		found = r.descendants(append(found, child), child)
	}
	return found
}

func (r *resolver) subfolders(dir string) []string {
	var all []string
	for _, e := range r.files.List(dir) {
		if e.Type != tree.Dir || e.Name == "node_modules" || strings.HasPrefix(e.Name, ".") {
			continue
		}
		if child := path.Join(dir, e.Name); !r.files.Ignored(child) {
			all = append(all, child)
		}
	}
	return all
}

func (r *resolver) allPackages() map[string]string {
	files, _ := r.files.Files() // a tree that cannot be walked leaves the import unresolved
	var dirs []string
	for _, file := range files {
		if isManifest(file) {
			dirs = append(dirs, path.Dir(file))
		}
	}
	return r.byName(dirs)
}

// byName indexes the folders that hold a package. Of two with one name, the one nearer the root counts.
func (r *resolver) byName(dirs []string) map[string]string {
	index := make(map[string]string, len(dirs))
	for _, dir := range dirs {
		var name string
		scan.ReadSettings(r.files, path.Join(dir, manifestName), func(src []byte) error {
			if name = packageName(src); name != "" {
				return nil
			}
			root, err := parseJSON(src) // it may have comments, or a mistake to report
			name = root.get("name").text()
			return err
		})
		if other, taken := index[name]; name != "" && (!taken || strings.Count(dir, "/") < strings.Count(other, "/")) {
			index[name] = dir
		}
	}
	return index
}

// packageName reads a package.json only as far as its name, which is nearly always first.
func packageName(src []byte) string {
	d := json.NewDecoder(bytes.NewReader(src))
	if open, _ := d.Token(); open != json.Delim('{') {
		return ""
	}
	for d.More() {
		var value any
		key, err := d.Token()
		if err != nil || d.Decode(&value) != nil {
			break
		}
		if name, _ := value.(string); key == "name" {
			return name
		}
	}
	return ""
}

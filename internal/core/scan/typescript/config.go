package typescript

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxExtends bounds the files that one tsconfig may draw on.
const maxExtends = 64

// config is a tsconfig.json or jsconfig.json with all that it extends. Its paths are relative to the project's root.
type config struct {
	dir     string
	drawsOn int // how many files

	baseURL    string
	paths      []alias
	pathsDir   string // of the file that declares paths
	rootDirs   []string
	suffixes   []string
	conditions []string
	legacy     bool // its module resolution knows no exports

	rootDir, outDir, declarationDir string

	listsFiles              bool
	files, include, exclude []string
	references              []string
}

// alias is one entry of paths.
type alias struct {
	pattern string
	targets []string
}

// configOf returns the settings that govern a file, never nil: the nearest, or
// the project among its references that includes the file.
func (r *resolver) configOf(file string, in *folder) *config {
	nearest := r.nearestConfig(in)
	if len(nearest.references) == 0 {
		return nearest
	}
	for queue, i := []*config{nearest}, 0; i < len(queue); i++ {
		if queue[i].includes(file) {
			return queue[i]
		}
		for _, ref := range queue[i].references {
			// A project in some other folder is a dependency, not a part of this one.
			if _, ok := within(path.Dir(ref), file); !ok && !strings.HasPrefix(path.Base(path.Dir(ref)), ".") {
				continue
			}
			if c := r.config(ref); !slices.Contains(queue, c) {
				queue = append(queue, c)
			}
		}
	}
	return nearest
}

func (r *resolver) config(file string) *config {
	return r.configs.Get(file, func(file string) *config {
		c := &config{dir: path.Dir(file)}
		for _, ref := range r.extend(c, file, nil).get("references").elements() {
			p := c.locate(c.dir, ref.get("path").text())
			if !strings.HasSuffix(p, ".json") {
				p = path.Join(p, "tsconfig.json")
			}
			c.references = append(c.references, p)
		}
		return c
	})
}

// extend applies a file to c, after those that it extends, and returns its content.
// extenders are the files that led to it.
func (r *resolver) extend(c *config, file string, extenders []string) node {
	if slices.Contains(extenders, file) || !r.isFile(file) {
		return node{}
	}
	if c.drawsOn >= maxExtends {
		r.files.Flawed(extenders[0], fmt.Errorf("it draws on more than %d files", maxExtends))
		return node{}
	}
	c.drawsOn++
	dir, root := path.Dir(file), readJSON(r.files, file)
	for _, spec := range root.get("extends").texts() {
		base := r.baseConfig(dir, spec)
		if base == "" && r.expects(dir, spec) {
			r.files.Flawed(file, fmt.Errorf("it extends %q, which does not exist", spec))
		}
		r.extend(c, base, append(extenders, file))
	}
	c.applyOptions(dir, root.get("compilerOptions"))
	for key, value := range root.members() {
		switch key.name {
		case "files":
			c.files, c.listsFiles = c.locateAll(dir, value), true
		case "include":
			c.include, c.listsFiles = c.locateAll(dir, value), true
		case "exclude":
			c.exclude = c.locateAll(dir, value)
		}
	}
	return root
}

// expects reports whether "extends" names a file that every checkout should have: one that no install or build makes.
func (r *resolver) expects(dir, spec string) bool {
	p := path.Join(dir, spec)
	return isRelative(spec) && !isOutside(p) && !r.files.Ignored(p) && !strings.Contains("/"+p, "/.")
}

// baseConfig returns the file that "extends" names, or "".
func (r *resolver) baseConfig(dir, spec string) string {
	if spec = strings.ReplaceAll(spec, `\`, "/"); isRelative(spec) {
		return r.configAt(path.Join(dir, spec))
	}
	name, subpath := splitPackage(spec)
	p, _ := r.localPackage(dir, name)
	if p == nil {
		p = r.installedPackage(dir, name)
	}
	if p == nil {
		return ""
	}
	targets := lookUp(p.exports, subpath, func(string) bool { return true })
	if field := p.root.get("tsconfig").text(); field != "" && subpath == "." {
		targets = append(targets, field)
	}
	for _, target := range append(targets, subpath) {
		if file := r.configAt(path.Join(p.dir, target)); strings.HasSuffix(file, ".json") {
			return file
		}
	}
	return ""
}

func (r *resolver) configAt(p string) string {
	return cmp.Or(r.first(p, nil, "", ".json"), r.first(path.Join(p, "tsconfig"), nil, ".json"))
}

func (c *config) applyOptions(dir string, options node) {
	for key, value := range options.members() {
		switch key.name {
		case "baseUrl":
			c.baseURL = c.locate(dir, value.text())
		case "paths":
			c.paths, c.pathsDir = nil, dir
			for pattern, targets := range value.members() {
				c.paths = append(c.paths, alias{pattern.name, targets.texts()})
			}
		case "rootDirs":
			c.rootDirs = c.locateAll(dir, value)
		case "moduleSuffixes":
			c.suffixes = value.texts()
		case "customConditions":
			c.conditions = value.texts()
		case "moduleResolution":
			c.legacy = strings.EqualFold(value.text(), "node") || strings.EqualFold(value.text(), "node10")
		case "rootDir":
			c.rootDir = c.locate(dir, value.text())
		case "outDir":
			c.outDir = c.locate(dir, value.text())
		case "declarationDir":
			c.declarationDir = c.locate(dir, value.text())
		}
	}
}

// locate turns a path that a file in dir gives into one from the root. An empty one stays empty.
func (c *config) locate(dir, p string) string {
	p = strings.ReplaceAll(p, `\`, "/")
	if rest, ok := strings.CutPrefix(p, "${configDir}"); ok {
		return path.Join(c.dir, rest)
	}
	if p == "" || path.IsAbs(p) {
		return p
	}
	return path.Join(dir, p)
}

func (c *config) locateAll(dir string, list node) []string {
	all := list.texts()
	for i, p := range all {
		all[i] = c.locate(dir, p)
	}
	return all
}

// substitute returns where paths sends a specifier, and whether a pattern more particular than "*" claims it.
func (c *config) substitute(spec string) (targets []string, claimed bool) {
	var best *alias
	star, longest := "", -1
	for i := range c.paths {
		a := &c.paths[i]
		if a.pattern == spec {
			best, star = a, ""
			break
		}
		if s, ok := matchStar(a.pattern, spec); ok && strings.IndexByte(a.pattern, '*') > longest {
			best, star, longest = a, s, strings.IndexByte(a.pattern, '*')
		}
	}
	if best == nil {
		return nil, false
	}
	base := c.baseURL
	if base == "" {
		base = c.pathsDir
	}
	for _, target := range best.targets {
		targets = append(targets, c.locate(base, strings.Replace(target, "*", star, 1)))
	}
	return targets, best.pattern != "*" && best.pattern != "@*"
}

func (c *config) includes(file string) bool {
	matches := func(pattern string) bool {
		// The compiler's patterns have no classes or alternatives, and folders such as [id] are common.
		pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, "[", `\[`), "{", `\{`)
		return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(path.Join(pattern, "**"), file)
	}
	_, inside := within(c.dir, file)
	included := inside && !c.listsFiles || slices.ContainsFunc(c.include, matches)
	return slices.Contains(c.files, file) || included && !slices.ContainsFunc(c.exclude, matches)
}

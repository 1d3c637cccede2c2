package checkpoint

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"abumi/internal/adapter/client"
	"abumi/internal/base/glob"
	"abumi/internal/base/ospath"
	"abumi/internal/base/text"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// inFolder returns the files that policy speaks of and that the read of a folder would show.
// A search that finds nothing in them shows none, so a project stays searchable from its root.
func (c *Post) inFolder(r client.Read) (files []string) {
	globs := c.Policy().Restricted()
	if r.Path = cmp.Or(r.Path, c.project.Root); len(globs) == 0 || !ospath.IsDir(r.Path) {
		return nil
	}
	resolved := project.RealPath(r.Path)
	dir, within := ospath.Inside(c.project.Root, resolved)
	if !within {
		files = namedOutside(globs, strings.ToLower(c.name(resolved)))
		if !ospath.Holds(resolved, c.project.Root) {
			return files
		}
		dir = "."
	}
	// Letter case and line ends depend on options, so they count for nothing. What cannot be compiled matches all.
	pattern, _ := regexp.Compile("(?im)" + r.Pattern)
	for _, file := range filesUnder(c.project.Tree, dir, globs, c.Policy().Restricts) {
		if picks(r, strings.TrimPrefix(file, dir+"/")) && (r.Pattern == "" || pattern == nil || holds(c.project.Tree, file, pattern)) {
			files = append(files, file)
		}
	}
	return files
}

// namedOutside returns the places in the user's home that globs name, if a folder holds them.
func namedOutside(globs []glob.Glob, folder string) (places []string) {
	for _, g := range globs {
		if strings.HasPrefix(g.Base(), folder+"/") {
			places = append(places, g.Base())
		}
	}
	return places
}

func picks(r client.Read, file string) bool {
	matches := func(patterns []string, name string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			g, err := glob.Compile(pattern)
			return err == nil && g.Match(name)
		})
	}
	wanted := len(r.Only) == 0 || slices.ContainsFunc(r.Only, func(pattern string) bool {
		g, err := glob.Compile(strings.ToLower(pattern))
		return err != nil || strings.Contains(pattern, "[") || g.Match(strings.ToLower(path.Base(file)))
	})
	return wanted && !slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool { return matches(r.Except, name) })
}

func holds(t tree.Tree, file string, pattern *regexp.Regexp) bool {
	data, err := t.Read(file)
	return err != nil || pattern.Match(data) || pattern.MatchString(strings.ReplaceAll(string(text.View(data)), "\r", ""))
}

// filesUnder returns the wanted files in a folder, ignored or not. It goes only where the globs
// lead, and into an ignored folder, such as one of packages, only if that is wanted or a glob names it.
func filesUnder(t tree.Tree, dir string, globs []glob.Glob, wanted func(string) bool) (files []string) {
	for _, entry := range t.List(dir) {
		path := tree.Join(dir, entry.Name)
		if entry.Type == tree.Regular && wanted(path) {
			files = append(files, path)
		}
		if entry.Type != tree.Dir || entry.Name == ".git" {
			continue
		}
		folder := strings.ToLower(path) + "/"
		if slices.ContainsFunc(globs, func(g glob.Glob) bool {
			if base := g.Base() + "/"; base != "/" {
				return strings.HasPrefix(base, folder) || strings.HasPrefix(folder, base)
			}
			return !t.Ignored(path+"/any file") || wanted(path)
		}) {
			files = append(files, filesUnder(t, path, globs, wanted)...)
		}
	}
	return files
}

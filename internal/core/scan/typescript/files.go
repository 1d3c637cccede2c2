package typescript

import (
	"path"
	"slices"
	"strings"

	"abumi/internal/core/tree"
)

// at places a path that may lack its extension, or name a folder.
func (r *resolver) at(p string, c *config) place {
	if i := strings.LastIndex(p, "node_modules/"); i == 0 || i > 0 && p[i-1] == '/' {
		return place{external: strings.TrimSuffix(p[i+len("node_modules/"):], "/")}
	}
	if isOutside(p) {
		return place{}
	}
	file := r.module(p, c.suffixes)
	// What a build writes gives way to its source, so that building changes no edge.
	if in := r.folderAt(tree.Parent(p)); r.ignoresAllIn(in) {
		if source := r.sourceOf(r.nearestPackage(in), p); source != "" {
			return place{target: source}
		}
	}
	return place{target: file}
}

// module returns the file that p stands for, or "". It tries all that the
// compiler does, in the compiler's order, ahead of what only bundlers try.
func (r *resolver) module(p string, suffixes []string) string {
	dir, onlyDir := strings.CutSuffix(p, "/")
	if !onlyDir {
		if file := r.file(p, suffixes); file != "" {
			return file
		}
	}
	if r.files.Type(dir) == tree.Dir {
		if file := r.entryOf(dir, suffixes); file != "" {
			return file
		}
	}
	if onlyDir {
		return ""
	}
	return r.bundled(p)
}

// entryOf returns the file that stands for a folder.
func (r *resolver) entryOf(dir string, suffixes []string) string {
	if r.isFile(path.Join(dir, manifestName)) {
		p := r.packageOf(dir)
		if file := r.best(p, p.entries); file != "" {
			return file
		}
	}
	return r.index(dir, suffixes)
}

func (r *resolver) index(dir string, suffixes []string) string {
	index := path.Join(dir, "index")
	if file := r.file(index, suffixes); file != "" {
		return file
	}
	return r.bundled(index)
}

// plain is module for the paths in a package.json, which lead to no further package.json.
func (r *resolver) plain(p string) string {
	if isOutside(p) {
		return ""
	}
	if file := r.file(p, nil); file != "" {
		return file
	}
	if file := r.index(p, nil); file != "" {
		return file
	}
	return r.bundled(p)
}

// file finds p with its extension replaced, as it is, or with one added.
func (r *resolver) file(p string, suffixes []string) string {
	ext := path.Ext(p)
	stem := p[:len(p)-len(ext)]
	var file string
	switch ext {
	case "":
	case ".js":
		file = r.first(stem, suffixes, ".ts", ".tsx", ".d.ts", ".js", ".jsx")
	case ".jsx":
		file = r.first(stem, suffixes, ".tsx", ".ts", ".d.ts", ".jsx", ".js")
	case ".mjs":
		file = r.first(stem, suffixes, ".mts", ".d.mts", ".mjs")
	case ".cjs":
		file = r.first(stem, suffixes, ".cts", ".d.cts", ".cjs")
	default:
		file = r.first(stem, suffixes, ext)
	}
	if file != "" {
		return file
	}
	return r.first(p, suffixes, ".ts", ".tsx", ".d.ts", ".js", ".jsx")
}

// bundled finds p with the extensions that Node.js and bundlers add, React Native's among them.
func (r *resolver) bundled(p string) string {
	if file := r.first(p, nil, ".mts", ".mjs", ".cts", ".cjs", ".json", ".vue", ".svelte", ".astro", ".node", ""); file != "" {
		return file
	}
	return r.first(p, []string{".native", ".ios", ".android", ".web"}, ".ts", ".tsx", ".js", ".jsx")
}

// first returns the first file that is stem, one of the suffixes if any are given, and one of the extensions.
func (r *resolver) first(stem string, suffixes []string, extensions ...string) string {
	if len(suffixes) == 0 {
		suffixes = []string{""}
	}
	name := stem[strings.LastIndexByte(stem, '/')+1:]
	entries := startingWith(r.files.List(tree.Parent(stem)), name)
	for _, ext := range extensions {
		for _, suffix := range suffixes {
			for _, e := range entries {
				if rest, ok := strings.CutSuffix(e.Name[len(name):], ext); ok && rest == suffix && e.Type == tree.Regular {
					return stem + suffix + ext
				}
			}
		}
	}
	return ""
}

func startingWith(entries []tree.Entry, prefix string) []tree.Entry {
	start, _ := slices.BinarySearchFunc(entries, prefix, func(e tree.Entry, prefix string) int { return strings.Compare(e.Name, prefix) })
	end := start
	for end < len(entries) && strings.HasPrefix(entries[end].Name, prefix) {
		end++
	}
	return entries[start:end]
}

func (r *resolver) isFile(p string) bool { return !isOutside(p) && r.files.Type(p) == tree.Regular }

package typescript

import (
	"cmp"
	"path"
	"strings"
)

// best returns the file that a package's targets stand for: the first that is a
// source or is built from one, or else the first that exists.
func (r *resolver) best(p *pkg, targets []string) string {
	var fallback string
	for _, target := range targets {
		at := path.Join(p.dir, target)
		if source := r.sourceOf(p, at); source != "" {
			return source
		}
		file := r.plain(at)
		if file != "" && !isDeclaration(file) && !r.files.Ignored(file) {
			return file
		}
		// What git ignores counts only if nothing else does, so that building changes no edge.
		if file != "" && (fallback == "" || r.files.Ignored(fallback) && !r.files.Ignored(file)) {
			fallback = file
		}
	}
	return fallback
}

// sourceOf returns the source from which a package's build writes output, or "".
// It goes by the package's tsconfig, and then by the names that build folders usually have.
func (r *resolver) sourceOf(p *pkg, output string) string {
	rel, ok := within(p.dir, output)
	if !ok {
		return ""
	}
	for _, name := range [...]string{"tsconfig.build.json", "tsconfig.lib.json", "tsconfig.json"} {
		c := r.config(path.Join(p.dir, name))
		for _, out := range [...]string{c.outDir, c.declarationDir} {
			if rest, ok := within(out, output); ok && out != "" && out != p.dir {
				if source := r.sourceIn(rest, output, cmp.Or(c.rootDir, path.Join(p.dir, "src")), p.dir); source != "" {
					return source
				}
			}
		}
	}
	roots := []string{path.Join(p.dir, "src"), path.Join(p.dir, "source")}
	if strings.HasPrefix(rel, "dist/") || r.files.Ignored(output) {
		roots = append(roots, path.Join(p.dir, "lib"), p.dir)
	}
	for {
		folder, rest, _ := strings.Cut(rel, "/")
		if !isBuildFolder(folder) {
			return ""
		}
		if source := r.sourceIn(rest, output, roots...); source != "" {
			return source
		}
		rel = rest
	}
}

// sourceIn looks under each root for the source of the file that is rest within a build folder.
func (r *resolver) sourceIn(rest, output string, roots ...string) string {
	for _, root := range roots {
		if at := path.Join(root, withoutBuildSuffixes(rest)); at != withoutBuildSuffixes(output) {
			if file := r.plain(at); file != "" && !r.files.Ignored(file) {
				return file
			}
		}
	}
	return ""
}

func isBuildFolder(name string) bool {
	name, _, _ = strings.Cut(name, "-") // dist-es, dist-types
	switch name {
	case "dist", "build", "lib", "out", "output", "esm", "es", "es6", "esm5", "esnext", "cjs", "mjs", "commonjs", "umd", "dts", "types", "typings":
		return true
	}
	return false
}

// withoutBuildSuffixes turns "a.d.ts" and "a.esm.min.js" into "a".
func withoutBuildSuffixes(file string) string {
	for {
		switch ext := path.Ext(file); ext {
		case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".d", ".min", ".esm", ".es", ".umd":
			file = strings.TrimSuffix(file, ext)
		default:
			return file
		}
	}
}

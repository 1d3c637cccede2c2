package typescript

import (
	"strings"
	"sync"

	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// folder is what the resolver knows of a folder, which need not exist. Each part is worked out on first use.
type folder struct {
	dir    string
	parent *folder // nil at the root

	placed scan.Memo[string, place] // by the path from here

	configuring, packaging, ignoring sync.Once
	config                           *config
	pkg                              *pkg
	ignored                          bool
}

func (r *resolver) folderAt(dir string) *folder {
	return r.folders.Get(dir, func(dir string) *folder {
		switch {
		case dir == ".":
			return &folder{dir: dir}
		case isOutside(dir):
			return r.folderAt(".")
		}
		return &folder{dir: dir, parent: r.folderAt(tree.Parent(dir))}
	})
}

// climb takes the leading "./" and "../" off a relative specifier, and returns the folder that they lead to.
func (f *folder) climb(spec string) (from *folder, rest string) {
	spec = strings.TrimPrefix(spec, "./")
	for f.parent != nil && strings.HasPrefix(spec, "../") {
		f, spec = f.parent, spec[len("../"):]
	}
	return f, spec
}

// nearestConfig returns the settings at or above f, never nil.
func (r *resolver) nearestConfig(f *folder) *config {
	f.configuring.Do(func() {
		entries := r.files.List(f.dir)
		for _, name := range [...]string{"tsconfig.json", "jsconfig.json"} {
			if found := startingWith(entries, name); len(found) > 0 && found[0].Name == name {
				f.config = r.config(tree.Join(f.dir, name))
				return
			}
		}
		if f.parent == nil {
			f.config = r.config("tsconfig.base.json") // all that the root of an Nx workspace has
		} else {
			f.config = r.nearestConfig(f.parent)
		}
	})
	return f.config
}

// packageOf returns the nearest package at or above dir.
func (r *resolver) packageOf(dir string) *pkg { return r.nearestPackage(r.folderAt(dir)) }

func (r *resolver) nearestPackage(f *folder) *pkg {
	f.packaging.Do(func() {
		if f.parent != nil {
			f.pkg = r.nearestPackage(f.parent)
		}
		if f.parent == nil || r.isFile(tree.Join(f.dir, manifestName)) {
			f.pkg = r.readPackage(f.dir, f.pkg)
		}
	})
	return f.pkg
}

// ignoresAllIn reports whether git ignores all in f. It asks about a name that
// no pattern would single out, since a folder that does not exist matches no "dist/".
func (r *resolver) ignoresAllIn(f *folder) bool {
	f.ignoring.Do(func() { f.ignored = r.files.Ignored(tree.Join(f.dir, "-")) })
	return f.ignored
}

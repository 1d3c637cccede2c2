package discover

import (
	"path"
	"slices"
	"strings"

	"abumi/internal/base/glob"
	"abumi/internal/core/graph"
	"abumi/internal/core/tree"
)

// folder is a folder that holds source files, at any depth.
type folder struct {
	path, name string
	parent     *folder
	children   []*folder
	files      []*graph.File    // its own
	manifests  []graph.Manifest // its own
	weight     int              // how many files at any depth count as code; see [counts]

	apart  bool // it is a container, so no part of the one around it
	beside bool // it accompanies the product and is no part of it
	holder bool // a folder below it is apart
}

// plant arranges the files, which are in byte order, as a tree, and returns its root.
func plant(files []*graph.File, manifests []graph.Manifest) *folder {
	root := &folder{path: "."}
	byPath := map[string]*folder{".": root}
	var at func(dir string) *folder
	at = func(dir string) *folder {
		if byPath[dir] == nil {
			parent := at(tree.Parent(dir))
			byPath[dir] = &folder{path: dir, name: path.Base(dir), parent: parent}
			parent.children = append(parent.children, byPath[dir])
		}
		return byPath[dir]
	}
	for _, file := range files {
		f := at(tree.Parent(file.Path))
		f.files = append(f.files, file)
		for ; f != nil && counts(file); f = f.parent {
			f.weight++
		}
	}
	for _, m := range manifests {
		if f := byPath[tree.Parent(m.Path)]; f != nil {
			f.manifests = append(f.manifests, m)
		}
	}
	return root
}

// counts reports whether a file is code in its own right: not a test, nor a mere marker of a package.
func counts(file *graph.File) bool {
	switch stem(file.Path) {
	case "AssemblyInfo", "package-info", "module-info":
		return false
	case "__init__", "doc":
		return !file.Test && len(file.Edges) > 0
	}
	return !file.Test
}

// setApart takes the folder out of the container around it.
func (f *folder) setApart() {
	f.apart = true
	for above := f.parent; above != nil; above = above.parent {
		above.weight -= f.weight
		if above.holder = true; above.apart {
			break
		}
	}
}

// own returns the children that are not apart.
func (f *folder) own() []*folder {
	return slices.DeleteFunc(slices.Clone(f.children), func(child *folder) bool { return child.apart })
}

// walk visits the files in f and in the folders below it that are not apart, until visit returns false.
func (f *folder) walk(visit func(*graph.File) bool) bool {
	for _, file := range f.files {
		if !visit(file) {
			return false
		}
	}
	return !slices.ContainsFunc(f.children, func(child *folder) bool { return !child.apart && !child.walk(visit) })
}

// all returns the files that [folder.walk] visits.
func (f *folder) all() []*graph.File {
	var files []*graph.File
	f.walk(func(file *graph.File) bool { files = append(files, file); return true })
	return files
}

// everything is the glob for all that is in the folder.
func (f *folder) everything() string { return glob.Escape(f.path) + "/**" }

// globs cover the folder's source files and none that is apart. The root is
// never covered as a whole, so that a new top-level folder shows as unowned.
func (f *folder) globs() []string {
	if !f.holder && f.parent != nil {
		return []string{f.everything()}
	}
	globs := byExtension(f.path, "", f.files)
	for _, child := range f.own() {
		globs = append(globs, child.globs()...)
	}
	return globs
}

// byExtension returns globs for the files of dir that start with prefix and end as one of files does.
func byExtension(dir, prefix string, files []*graph.File) []string {
	var extensions []string
	for _, file := range files {
		extensions = append(extensions, path.Ext(file.Path))
	}
	slices.Sort(extensions)
	start := glob.Escape(tree.Join(dir, prefix+"x"))
	start = start[:len(start)-1] + "*"
	switch extensions = slices.Compact(extensions); len(extensions) {
	case 0:
		return nil
	case 1:
		return []string{start + extensions[0]}
	}
	return []string{start + "{" + strings.Join(extensions, ",") + "}"}
}

// manifest returns the manifest that makes the folder a unit of its own, or nil.
// Of several, it is the one in the language of the code.
func (f *folder) manifest() *graph.Manifest {
	var found *graph.Manifest
	for i := range f.manifests {
		if m := &f.manifests[i]; m.Name != "" && (found == nil || m.Language.Ecosystem() == ecosystemOf(f.all())) {
			found = m
		}
	}
	return found
}

// stem returns a file's name without its extensions.
func stem(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name
}

package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"abumi/internal/core/graph"
	"abumi/internal/core/model"
)

// box is an element in the making, with the code that it stands for.
type box struct {
	*model.Element
	name    string        // what its key is made from
	folders []*folder     // whole
	files   []*graph.File // besides those
	weight  int
	depth   int    // 0 for a container
	role    string // the tag of a container that is no part of the product
	inside  []*box

	ecosystem string // of most of a container's files
}

// containers divides the code among modules, programs and what accompanies them.
// The first result is the root's own product code, or nil if it has none to speak of.
func (s *survey) containers() (main *box, all []*box) {
	all = s.units(s.root, all)
	all = s.programs(s.root, all)
	for _, unit := range slices.Clone(all) {
		if unit.role == "" && unit.folders[0].manifest() != nil {
			all = s.programs(unit.folders[0], all)
		}
	}
	all = s.strangers(all)
	all = slices.DeleteFunc(all, func(b *box) bool { return len(b.folders[0].all()) == 0 })
	slices.SortStableFunc(all, func(a, b *box) int {
		return cmp.Or(cmp.Compare(a.role, b.role), cmp.Compare(a.folders[0].path, b.folders[0].path))
	})
	if s.rootHasCode(len(all) == 0) {
		main = &box{Element: &model.Element{Kind: model.Container, Code: s.root.globs()}, folders: []*folder{s.root}}
		all = slices.Insert(all, 0, main)
	}
	for _, b := range all {
		b.weight = b.folders[0].weight
	}
	return main, all
}

func newContainer(f *folder, role string) *box {
	f.setApart()
	return &box{Element: &model.Element{Kind: model.Container, Code: []string{f.everything()}}, name: f.name, folders: []*folder{f}, role: role}
}

// units finds the folders below f that have a manifest, and the top-level ones that only accompany the product.
func (s *survey) units(f *folder, found []*box) []*box {
	for _, child := range f.children {
		role := s.roleOf(child)
		child.beside = role != ""
		switch hasManifest := child.manifest() != nil; {
		case role != "" && (f == s.root || hasManifest):
			found = append(found, newContainer(child, role))
		case role != "": // stays with the unit around it, as do the sample projects in it
		case child.weight == 0 && (f == s.root || hasManifest) && !child.walk(func(file *graph.File) bool { return !file.Test }):
			found = append(found, newContainer(child, tagTests))
		case hasManifest:
			found = s.units(child, append(found, newContainer(child, "")))
		default:
			found = s.units(child, found)
		}
	}
	return found
}

// roleOf returns the tag of a folder that only accompanies the product, or "". The imports overrule the name.
func (s *survey) roleOf(f *folder) string {
	role := sideRole(f.name)
	if role == "" && f.name[0] == '_' && f.manifest() != nil {
		role = tagTooling
	}
	if role == "" || s.isUsedByProduct(f) {
		return ""
	}
	return role
}

// isUsedByProduct reports whether the product's code imports from the folder.
func (s *survey) isUsedByProduct(f *folder) bool {
	return slices.ContainsFunc(s.importers[f.path], func(file *graph.File) bool { return !file.Test && isProduct(file.Path) })
}

// isProduct reports whether nothing in a file's path says that it only accompanies the product.
func isProduct(file string) bool {
	folders := strings.Split(file, "/")
	if i := slices.IndexFunc(folders, isSourceRoot); i >= 0 {
		folders = folders[:i+1] // below it, com/example is a package like any other
	}
	return !isSetting(file) && !slices.ContainsFunc(folders[:len(folders)-1], func(name string) bool { return sideRole(name) != "" })
}

// programs finds the commands of a Go module that builds several. Other languages give each its own manifest.
func (s *survey) programs(unit *folder, found []*box) []*box {
	var programs []*folder
	for _, child := range unit.own() {
		switch {
		case child.beside:
		case s.startsGoProgram(child):
			programs = append(programs, child)
		case slices.Contains([]string{"cmd", "cmds", "apps", "services"}, child.name):
			programs = append(programs, slices.DeleteFunc(child.own(), func(f *folder) bool { return !s.startsGoProgram(f) })...)
		}
	}
	if len(programs) < 2 {
		return found
	}
	for _, f := range programs {
		found = append(found, newContainer(f, ""))
	}
	return found
}

func (s *survey) startsGoProgram(f *folder) bool {
	return !s.isUsedByProduct(f) && slices.ContainsFunc(f.files, func(file *graph.File) bool { return file.Language.Name == "go" && s.startsProgram(file) })
}

// strangers finds the top-level folders that are in another language than the rest, and have no manifest to say so.
func (s *survey) strangers(found []*box) []*box {
	home := ecosystemOf(s.root.all())
	if m := s.root.manifest(); m != nil {
		home = m.Language.Ecosystem()
	}
	for _, child := range s.root.own() {
		if child.weight > 0 && ecosystemOf(child.all()) != home {
			found = append(found, newContainer(child, ""))
		}
	}
	return found
}

// rootHasCode reports whether more is left at the root than the settings of a workspace.
func (s *survey) rootHasCode(alone bool) bool {
	if !alone && s.root.manifest() == nil && s.root.weight <= len(s.root.files) && ecosystemOf(s.root.files) == "csharp" {
		return false // files that several projects link to
	}
	return slices.ContainsFunc(s.root.all(), func(file *graph.File) bool {
		top, _, _ := strings.Cut(file.Path, "/")
		return alone || counts(file) && !isSetting(file.Path) && !holdsAssets(top)
	})
}

// isSetting reports whether a source file sets up a tool.
func isSetting(file string) bool {
	name := path.Base(file)
	switch name {
	case "setup.py", "noxfile.py", "conftest.py", "build.rs", "gulpfile.js", "Gruntfile.js":
		return true
	}
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, ".kts") || strings.Contains(name, ".config.") || strings.Contains(name, ".conf.") ||
		strings.HasSuffix(name, "-env.d.ts") || strings.HasPrefix(name, "vitest.") || strings.HasPrefix(name, "setupTests.")
}

// nameContainers gives each container a key: its folder's name, with as many folders above it as tell it from the others.
func nameContainers(system string, all []*box) map[string]bool {
	short := func(name string) string {
		for _, prefix := range []string{system + "-", firstWord(system) + "-"} {
			if key := keyFor(name); len(key) > len(prefix) && strings.EqualFold(key[:len(prefix)], prefix) {
				return key[len(prefix):]
			}
		}
		return keyFor(name)
	}
	same := map[string]int{}
	for _, b := range all {
		same[short(b.name)]++
	}
	taken := map[string]bool{}
	for _, b := range all {
		f := b.folders[0]
		names := []string{short(b.name)}
		for above := f.parent; above != nil && above.parent != nil; above = above.parent {
			names = append(names, short(above.name)+"-"+names[len(names)-1])
		}
		if f.parent == nil && same[names[0]] > 1 {
			names = []string{"root"}
		} else if len(names) > 1 && (same[names[0]] > 1 || len(names[0]) == 1) {
			names = names[1:]
		}
		b.Key = freeKey(taken, names...)
	}
	return taken
}

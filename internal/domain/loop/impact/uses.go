package impact

import (
	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// unit is a file, or a folder that is imported as one, with what imports it.
type unit struct {
	path      string
	file      *graph.File // nil for a folder, and for a file that is not source code
	owner     *model.Element
	importers []importer
	members   []*unit // of a folder whose files see each other without an import
	reached   bool
}

type importer struct {
	unit *unit
	edge *scan.Edge
}

// declaration is a use that the model states and imports do not show.
type declaration struct {
	from *model.Element
	use  *model.Use
}

// users is the import graph and the model's uses, both turned round.
type users struct {
	model    *model.Model
	units    map[string]*unit
	code     map[*model.Element][]*unit // each element's own files that import or are imported
	declared map[string][]declaration   // by the id of what is used
}

func usersOf(m *model.Model, g *graph.Graph) *users {
	u := &users{model: m, units: make(map[string]*unit, len(g.Files)), code: map[*model.Element][]*unit{}}
	sources := make([]unit, len(g.Files))
	for i, file := range g.Files {
		sources[i] = unit{path: file.Path, file: file, owner: m.OwnerOf(file.Path)}
		u.units[file.Path] = &sources[i]
	}
	crossings := map[[2]*model.Element]bool{}
	for i := range sources {
		from := &sources[i]
		u.code[from.owner] = append(u.code[from.owner], from)
		if from.file.Language.Unit == scan.FolderUnit {
			folder := u.unit(tree.Parent(from.path))
			folder.members = append(folder.members, from)
		}
		for j := range from.file.Edges {
			if edge := &from.file.Edges[j]; edge.Target != "" {
				u.addImport(from, edge, crossings)
			}
		}
	}
	u.declared = unshown(m, crossings)
	return u
}

func (u *users) addImport(from *unit, edge *scan.Edge, crossings map[[2]*model.Element]bool) {
	to := u.unit(edge.Target)
	to.importers = append(to.importers, importer{from, edge})
	if edge.Anchor != "" {
		to = u.unit(edge.Anchor)
	} else if to.file == nil && len(to.importers) == 1 { // such as a style sheet
		u.code[to.owner] = append(u.code[to.owner], to)
	}
	if from.owner != to.owner && !from.file.Test && !edge.Test {
		crossings[[2]*model.Element{from.owner, to.owner}] = true
	}
}

func (u *users) unit(path string) *unit {
	found := u.units[path]
	if found == nil {
		found = &unit{path: path, owner: u.model.OwnerOf(path)}
		u.units[path] = found
	}
	return found
}

// unshown returns the uses that name a technology or that no import bears out.
// For the others the imports say more exactly which code is used.
func unshown(m *model.Model, crossings map[[2]*model.Element]bool) map[string][]declaration {
	shown := map[[2]*model.Element]bool{}
	for ends := range crossings {
		for from := ends[0]; from != nil; from = from.Parent {
			for to := ends[1]; to != nil; to = to.Parent {
				shown[[2]*model.Element{from, to}] = true
			}
		}
	}
	declared := map[string][]declaration{}
	for _, e := range m.Elements() {
		for i, use := range e.Uses {
			if use.Technology != "" || !shown[[2]*model.Element{e, m.ByID(use.To)}] {
				declared[use.To] = append(declared[use.To], declaration{e, &e.Uses[i]})
			}
		}
	}
	return declared
}

// isTest also knows a test that is still to be written.
func (u *unit) isTest() bool {
	if u.file != nil {
		return u.file.Test
	}
	language := graph.LanguageOf(u.path)
	return language != nil && language.IsTest(u.path)
}

// folderOf returns the package of which a source file is a part, if anything takes its folder as one.
func (u *users) folderOf(file *unit) *unit {
	folder, language := u.units[tree.Parent(file.path)], graph.LanguageOf(file.path)
	if folder == nil || language == nil || file.isTest() {
		return nil
	}
	if len(folder.members) > 0 && folder.members[0].file.Language == language ||
		len(folder.importers) > 0 && graph.LanguageOf(folder.importers[0].edge.Anchor) == language {
		return folder
	}
	return nil
}

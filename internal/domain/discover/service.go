package discover

import (
	"maps"
	"slices"

	"abumi/internal/core/model"
	"abumi/internal/core/relation"
	"abumi/internal/core/rule"
)

// anySQL is the service of toolkits that work with whichever driver they are given.
const anySQL = "SQL"

// service is a database, cache, queue or store that the product talks to.
type service struct {
	*model.Element
	users    []*model.Element
	packages []string // as selectors: those that the users import

	importedBy map[*model.Element]bool // the users that do more than require a driver
}

// services finds what the containers talk to, by what their code imports or else by what their manifests require.
func services(containers []*box, relations *relation.Map) []*service {
	known, byName := newServices(), map[string]*service{}
	of := func(p *product) *service {
		if byName[p.name] == nil {
			byName[p.name] = &service{Element: &model.Element{Kind: model.Container, Technology: p.name, Tags: []string{p.tag}}, importedBy: map[*model.Element]bool{}}
		}
		return byName[p.name]
	}
	for _, c := range containers {
		if c.role != "" {
			continue
		}
		imported := map[string]bool{}
		for _, e := range withParts(c.Element) {
			for _, file := range relations.Files(e) {
				for i := range file.Edges {
					if p := known.imported(file, &file.Edges[i]); p != nil && !file.Test {
						of(p).note([]*model.Element{e}, []string{p.selector.Text})
						imported[p.name] = true
					}
				}
			}
		}
		for _, m := range c.folders[0].manifests {
			for _, d := range m.Dependencies {
				p := known.find(rule.Node{Package: d.Name, Language: m.Language.Name, Declared: true})
				if p != nil && !d.Dev && !imported[p.name] && p.name != anySQL {
					of(p).note([]*model.Element{c.Element}, nil)
				}
			}
		}
	}
	mergeSQL(byName)
	var found []*service
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		found = append(found, byName[name])
	}
	return found
}

func (s *service) note(users []*model.Element, packages []string) {
	s.users, s.packages = appendNew(s.users, users...), appendNew(s.packages, packages...)
	for _, user := range users {
		s.importedBy[user] = s.importedBy[user] || len(packages) > 0
	}
}

// mergeSQL takes a toolkit's database for the one that the project has a driver for, if it has just one.
func mergeSQL(byName map[string]*service) {
	drivers := slices.DeleteFunc([]string{"PostgreSQL", "MySQL", "SQLite", "SQL Server", "Oracle"}, func(name string) bool { return byName[name] == nil })
	if toolkit := byName[anySQL]; toolkit != nil && len(drivers) == 1 {
		byName[drivers[0]].note(toolkit.users, toolkit.packages)
		delete(byName, anySQL)
	}
}

// attach makes the service a container of the system, used by its users.
func (s *service) attach(system *model.Element, taken map[string]bool) {
	s.Key = freeKey(taken, s.Technology, s.Technology+"-"+s.Tags[0])
	s.Name = s.Technology + " " + s.Tags[0]
	system.Children = append(system.Children, s.Element)
	for _, user := range s.users {
		user.Uses = append(user.Uses, model.Use{To: system.Key + "." + s.Key})
	}
}

// withParts returns the element and all inside it.
func withParts(e *model.Element) []*model.Element {
	all := []*model.Element{e}
	for _, child := range e.Children {
		all = append(all, withParts(child)...)
	}
	return all
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

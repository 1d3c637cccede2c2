package discover

import (
	"maps"
	"slices"
	"strings"

	"abumi/internal/core/model"
	"abumi/internal/core/relation"
	"abumi/internal/core/rule"
)

// anySQL is the service of toolkits that work with whichever driver they are given.
const anySQL = "SQL"

// service is a database, cache, queue or store that the product talks to.
type service struct {
	*model.Element
	users     []*model.Element
	importers []*model.Element // the users whose own code imports a driver
	packages  []string         // those drivers, as selectors
}

// services finds what the containers talk to, by what their code imports or else by what their manifests require.
func services(containers []*box, relations *relation.Map) []*service {
	known, byName := newServices(), map[string]*service{}
	of := func(p *product) *service {
		if byName[p.name] == nil {
			byName[p.name] = &service{Element: &model.Element{Kind: model.Container, Technology: p.name, Tags: []string{p.tag}}}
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
						of(p).noteImport(e, p.selector.Text)
						imported[p.name] = true
					}
				}
			}
		}
		for _, m := range c.folders[0].manifests {
			for _, d := range m.Dependencies {
				p := known.find(rule.Node{Package: d.Name, Language: m.Language.Name, Declared: true})
				if p != nil && !d.Dev && !imported[p.name] && p.name != anySQL {
					of(p).users = appendNew(of(p).users, c.Element)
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

func (s *service) noteImport(user *model.Element, driver string) {
	s.users, s.importers, s.packages = appendNew(s.users, user), appendNew(s.importers, user), appendNew(s.packages, driver)
}

// mergeSQL takes a toolkit's database for the one that the project has a driver for, if it has just one.
func mergeSQL(byName map[string]*service) {
	drivers := slices.DeleteFunc([]string{"PostgreSQL", "MySQL", "SQLite", "SQL Server", "Oracle"}, func(name string) bool { return byName[name] == nil })
	if toolkit := byName[anySQL]; toolkit != nil && len(drivers) == 1 {
		for _, user := range toolkit.importers {
			for _, driver := range toolkit.packages {
				byName[drivers[0]].noteImport(user, driver)
			}
		}
		delete(byName, anySQL)
	}
}

// attach makes the service a container of the system, used by its users.
func (s *service) attach(system *model.Element, taken map[string]bool) {
	s.Name = s.Technology + " " + s.Tags[0]
	s.Key = freeKey(taken, strings.ToLower(s.Technology), strings.ToLower(s.Name))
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

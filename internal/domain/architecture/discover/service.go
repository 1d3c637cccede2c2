package discover

import (
	"maps"
	"slices"
	"strings"

	"abumi/internal/base/lists"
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

// serviceSet holds services by their product's name.
type serviceSet map[string]*service

// services finds what the containers talk to, by what their code imports and what their manifests require.
func services(containers []*box, relations *relation.Map) []*service {
	known, set := newServices(), serviceSet{}
	for _, c := range containers {
		if c.role == "" {
			set.addImported(c.Element, relations, known)
			set.addRequired(c, known)
		}
	}
	set.mergeSQL()
	var found []*service
	for _, name := range slices.Sorted(maps.Keys(set)) {
		s := set[name]
		s.users = slices.DeleteFunc(s.users, s.isPlacedWithin)
		found = append(found, s)
	}
	return found
}

func (set serviceSet) of(p *product) *service {
	if set[p.name] == nil {
		set[p.name] = &service{Element: &model.Element{Kind: model.Container, Technology: p.name, Tags: []string{p.tag}}}
	}
	return set[p.name]
}

func (set serviceSet) addImported(e *model.Element, relations *relation.Map, known *catalogue) {
	for _, file := range relations.Files(e) {
		for i := range file.Edges {
			if p := known.imported(file, &file.Edges[i]); p != nil && !file.Test && !file.Edges[i].Test {
				set.of(p).noteImport(e, p.selector.Text)
			}
		}
	}
	for _, child := range e.Children {
		set.addImported(child, relations, known)
	}
}

// addRequired finds the drivers that a framework loads by name, as JDBC and Django do. Go has no such way.
func (set serviceSet) addRequired(c *box, known *catalogue) {
	for _, m := range c.folders[0].manifests {
		for _, d := range m.Dependencies {
			p := known.find(rule.Node{Package: d.Name, Language: m.Language, Declared: true})
			if p != nil && !d.Dev && p.name != anySQL && m.Language.Name != "go" {
				set.of(p).users = lists.AppendNew(set.of(p).users, c.Element)
			}
		}
	}
}

func (s *service) noteImport(user *model.Element, driver string) {
	s.users, s.importers, s.packages = lists.AppendNew(s.users, user), lists.AppendNew(s.importers, user), lists.AppendNew(s.packages, driver)
}

// isPlacedWithin reports whether a user only requires a driver, and an import shows which of its parts needs it.
func (s *service) isPlacedWithin(user *model.Element) bool {
	return !slices.Contains(s.importers, user) && slices.ContainsFunc(s.importers, func(e *model.Element) bool { return model.Within(e.ID, user.ID) })
}

// mergeSQL takes a toolkit's database for the one that the project has a driver for, if it has just one.
func (set serviceSet) mergeSQL() {
	drivers := slices.DeleteFunc([]string{"PostgreSQL", "MySQL", "SQLite", "SQL Server", "Oracle"}, func(name string) bool { return set[name] == nil })
	if toolkit := set[anySQL]; toolkit != nil && len(drivers) == 1 {
		for _, user := range toolkit.importers {
			for _, driver := range toolkit.packages {
				set[drivers[0]].noteImport(user, driver)
			}
		}
		delete(set, anySQL)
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

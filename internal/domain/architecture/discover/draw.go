package discover

import (
	"cmp"
	"slices"
	"strings"

	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/relation"
	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// drawing is a derived model, with what its rules are guessed from.
type drawing struct {
	system     *model.Element
	containers []*box
	services   []*service
	relations  *relation.Map
}

// draw derives the model. The project's folder names the system if no manifest does.
func (s *survey) draw(folderName string) (*drawing, error) {
	system := &model.Element{Kind: model.System, Key: strings.ToLower(keyFor(s.projectName(folderName)))}
	system.Description = cmp.Or(s.aboutManifest(s.root), s.readme("."), s.aboutFolder(s.root, true))
	main, containers := s.containers()
	if main == nil {
		system.Code = s.root.globs()
	} else {
		main.name = s.mainName(main, system.Key)
	}
	taken := nameContainers(system.Key, containers)
	divide(containers)
	for _, c := range containers {
		system.Children = append(system.Children, c.Element)
		if s.describe(c); c.Description == system.Description {
			c.Description = ""
		}
	}
	m, err := index(system)
	if err != nil {
		return nil, err
	}
	d := &drawing{system: system, containers: containers, relations: relation.Of(m, s.graph)}
	frameworks := newFrameworks()
	for _, c := range containers {
		c.ecosystem = ecosystemOf(c.folders[0].all())
	}
	for _, c := range containers {
		s.label(c, d, frameworks)
	}
	declareUses(m, d.relations)
	d.services = services(containers, d.relations)
	for _, service := range d.services {
		service.attach(system, taken)
	}
	return d, nil
}

func (s *survey) projectName(folderName string) string {
	if m := s.root.manifest(); m != nil {
		name := shortName(m.Name)
		for _, filler := range []string{"-monorepo", "-workspace", "-root", "-parent"} {
			name = strings.TrimSuffix(name, filler)
		}
		if !slices.Contains([]string{"root", "monorepo", "workspace", "parent", "app"}, name) {
			return name
		}
	}
	name, _, _ := strings.Cut(folderName, "@") // a version
	return name
}

// mainName names the root's own code, since an id such as shop.shop would say nothing.
func (s *survey) mainName(main *box, system string) string {
	if own := s.root.own(); s.root.holder && len(own) == 1 && own[0].weight == s.root.weight && !own[0].holder &&
		!isSourceRoot(own[0].name) && !strings.EqualFold(keyFor(own[0].name), system) {
		return own[0].name
	}
	if s.isApp(main) {
		return "app"
	}
	return "lib"
}

// label gives a container its name, technology and tag. A program that others in its language import is
// a library all the same. A stray file in another, such as one that embeds a web app in a server, says nothing.
func (s *survey) label(c *box, d *drawing, frameworks *catalogue) {
	f := c.folders[0]
	if m := f.manifest(); m != nil && m.Language.Name != "go" && m.Name != c.Key && f != s.root {
		c.Name = m.Name
	}
	c.Technology = technology(slices.DeleteFunc(slices.Clone(f.all()), func(file *graph.File) bool { return file.Language.Ecosystem() != c.ecosystem }), frameworks)
	imported := slices.ContainsFunc(d.relations.Entering(c.Element), func(r *relation.Relation) bool {
		foreign := slices.ContainsFunc(d.containers, func(from *box) bool { return from.ecosystem != c.ecosystem && model.Overlap(from.ID, r.From.ID) })
		return !foreign && slices.ContainsFunc(r.Imports, func(edge *scan.Edge) bool { return f != s.root || isProduct(edge.File) })
	})
	switch {
	case c.role != "":
		c.Tags = []string{c.role}
	case !imported && s.isApp(c):
		c.Tags = []string{tagApp}
	default:
		c.Tags = []string{tagLibrary}
	}
}

// isApp reports whether a container builds a program.
func (s *survey) isApp(c *box) bool {
	f := c.folders[0]
	if m := f.manifest(); m != nil && m.Executable {
		return true
	}
	for _, sign := range []string{"index.html", "manage.py", "app.py", "wsgi.py", "asgi.py", "Procfile", "next.config.js", "next.config.mjs", "next.config.ts"} {
		if s.tree.Type(tree.Join(f.path, sign)) == tree.Regular {
			return true
		}
	}
	var starts func(f *folder, depth int) bool
	starts = func(f *folder, depth int) bool {
		const mostDepth = 2 // as in cmd/shop
		return slices.ContainsFunc(f.files, s.startsProgram) || depth < mostDepth && slices.ContainsFunc(f.own(), func(child *folder) bool {
			return !child.beside && !s.isUsedByProduct(child) && child.name != "internal" && starts(child, depth+1)
		})
	}
	return starts(f, 0)
}

package store

import (
	"context"
	"slices"
	"strings"
)

// Identity is what a checkout is known by, the strongest first.
type Identity struct {
	ID     string        // from the record; may be empty
	Origin func() string // the normalised origin URL; may give ""; asked only when needed
	Dir    string        // git's common directory, or else the root
}

const idName = "id:"

// Project returns the project that a checkout belongs to. It remembers every
// name that it is given, so that gaining an origin or an id later orphans
// nothing; two projects that turn out to be one are joined. Different ids are
// always different projects.
func (s *Store) Project(ctx context.Context, who Identity) (Project, error) {
	names := []string{"dir:" + who.Dir}
	if who.ID != "" {
		names = slices.Insert(names, 0, idName+who.ID)
		checkout := [2]string{who.ID, who.Dir}
		if id, ok := s.known.Load(checkout); ok {
			return Project{s, id.(string)}, nil
		}
		if id, err := s.agreed(ctx, names); id != "" || err != nil {
			if err == nil && !Writing(ctx) {
				s.known.Store(checkout, id)
			}
			return Project{s, id}, err
		}
	}
	if origin := who.Origin(); origin != "" {
		names = slices.Insert(names, len(names)-1, "origin:"+origin)
	}
	id, err := s.agreed(ctx, names)
	if id == "" && err == nil {
		err = s.Write(ctx, func(ctx context.Context) (err error) {
			id, err = s.link(ctx, names)
			return err
		})
	}
	return Project{s, id}, err
}

// agreed returns the project if all the names are known as its own, or else "".
func (s *Store) agreed(ctx context.Context, names []string) (string, error) {
	id := ""
	for _, name := range names {
		project, err := s.named(ctx, name)
		if err != nil || project == "" || id != "" && project != id {
			return "", err
		}
		id = project
	}
	return id, nil
}

func (s *Store) named(ctx context.Context, name string) (string, error) {
	found, err := Collect(ctx, s, Column[string], `SELECT project FROM project_names WHERE name = $1`, name)
	if len(found) == 0 {
		return "", err
	}
	return found[0], err
}

// link makes all the names lead to one project.
func (s *Store) link(ctx context.Context, names []string) (string, error) {
	id := ""
	for _, name := range names {
		project, err := s.named(ctx, name)
		if err != nil {
			return "", err
		}
		if project == "" || project == id {
			continue
		}
		ids, err := Collect(ctx, s, Column[string], `SELECT name FROM project_names WHERE project = $1 AND name LIKE 'id:%'`, project)
		if err != nil {
			return "", err
		}
		switch {
		case len(ids) > 0 && ids[0] != names[0] && (id != "" || strings.HasPrefix(names[0], idName)):
			// It has an id of its own, so it is another project.
		case id == "":
			id = project
		default:
			if err := s.moveProject(ctx, project, id); err != nil {
				return "", err
			}
		}
	}
	if id == "" {
		id = NewID("p_")
	}
	for _, name := range names {
		_, err := s.Exec(ctx, `INSERT INTO project_names (name, project) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET project = $2`, name, id)
		if err != nil {
			return "", err
		}
	}
	return id, nil
}

// moveProject hands every row of one project to another, but for those whose key the other has already.
func (s *Store) moveProject(ctx context.Context, from, to string) error {
	for _, id := range []string{from, to} {
		if err := s.engine.lock(ctx, id); err != nil {
			return err
		}
	}
	tables, err := s.tables(ctx)
	if err != nil {
		return err
	}
	for _, t := range tables {
		i := slices.IndexFunc(t.columns, func(c column) bool { return c.name == "project" })
		if i < 0 {
			continue
		}
		move := `UPDATE ` + quoted(t.name) + ` SET project = $1 WHERE project = $2`
		if t.columns[i].key {
			same := []string{`other.project = $1`}
			for _, c := range t.columns {
				if c.key && c.name != "project" {
					same = append(same, `other.`+quoted(c.name)+` = `+quoted(t.name)+`.`+quoted(c.name))
				}
			}
			move += ` AND NOT EXISTS (SELECT 1 FROM ` + quoted(t.name) + ` other WHERE ` + strings.Join(same, ` AND `) + `)`
		}
		if _, err := s.Exec(ctx, move, to, from); err != nil {
			return err
		}
	}
	return nil
}

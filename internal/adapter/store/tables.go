package store

import (
	"context"
	"regexp"
	"slices"
	"strings"
)

type table struct {
	name    string
	columns []column
}

type column struct {
	table, name string
	kind        string // TEXT, BIGINT, BOOLEAN or BYTEA
	key         bool   // part of the primary key
}

func scanColumn(scan Scan) (c column, err error) {
	err = scan(&c.table, &c.name, &c.kind, &c.key)
	return c, err
}

// tables returns the tables that the migrations made, and so none of another program.
// They come in the order of their making, in which each follows those that it refers to.
func (s *Store) tables(ctx context.Context) ([]table, error) {
	columns, err := s.engine.columns(ctx)
	if err != nil {
		return nil, err
	}
	names, err := migrationNames()
	if err != nil {
		return nil, err
	}
	made := regexp.MustCompile(`(?i)(?:CREATE\s+TABLE(?:\s+IF\s+NOT\s+EXISTS)?|RENAME\s+TO)\s+"?(\w+)`)
	var tables []table
	for _, name := range names {
		script, err := migrations.ReadFile("migrations/" + name)
		if err != nil {
			return nil, err
		}
		for _, match := range made.FindAllStringSubmatch(string(script), -1) {
			t := table{name: match[1]}
			t.columns = slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return c.table != t.name })
			if tables = slices.DeleteFunc(tables, func(old table) bool { return old.name == t.name }); len(t.columns) > 0 {
				tables = append(tables, t)
			}
		}
	}
	return tables, nil
}

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

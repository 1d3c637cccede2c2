package plan

import (
	"context"
	"fmt"
	"path"
	"slices"

	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/core/relation"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
)

// mostRisks of each sort are named.
const mostRisks = 5

func risks(ctx context.Context, p *project.Project, elements []*model.Element, relations *relation.Map) ([]string, error) {
	conflicts, err := session.Conflicts(ctx, p, model.IDs(elements), session.Self{})
	if err != nil {
		return nil, err
	}
	var sessions, dependents, pitfalls []string
	for _, c := range conflicts[:min(len(conflicts), mostRisks)] {
		sessions = append(sessions, "Session "+c.Session+" is at work here: "+c.String())
	}
	for _, e := range elements {
		if users := usersOf(e, relations); len(users) > 0 {
			dependents = append(dependents, fmt.Sprintf("A change to what %s offers reaches %s", e.ID, text.Some(users, mostRisks)))
		}
		known, err := memory.Pitfalls(ctx, p, e.ID)
		if err != nil {
			return nil, err
		}
		for _, m := range known {
			if line := "Not binding: " + m.Line(200); len(pitfalls) < mostRisks && !slices.Contains(pitfalls, line) {
				pitfalls = append(pitfalls, line)
			}
		}
	}
	return slices.Concat(sessions, pitfalls, dependents), nil
}

// usersOf returns the ids of the elements that use e, those with the most imports first.
func usersOf(e *model.Element, relations *relation.Map) []string {
	entering := relations.Entering(e)
	slices.SortStableFunc(entering, func(a, b *relation.Relation) int { return len(b.Imports) - len(a.Imports) })
	var users []string
	for _, r := range entering {
		if r.Holds() && !slices.Contains(users, r.From.ID) {
			users = append(users, r.From.ID)
		}
	}
	return users
}

// checks names the rules' check, and the folders of the tests that are in the elements or import them.
func checks(rec *record.Record, relations *relation.Map, elements []*model.Element) []string {
	var folders []string
	add := func(file string) {
		if folder := "`" + path.Dir(file) + "`"; !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	for queue := slices.Clone(elements); len(queue) > 0; queue = append(queue[1:], queue[0].Children...) {
		for _, file := range relations.Files(queue[0]) {
			if file.Test {
				add(file.Path)
			}
		}
	}
	for _, e := range elements {
		for _, r := range relations.Entering(e) {
			if len(r.TestImports) > 0 {
				add(r.TestImports[0].File)
			}
		}
	}
	var checks []string
	if len(rec.Rules) > 0 {
		checks = append(checks, "Run `abumi check`, or call run_conformance_check with files before you write them")
	}
	if len(folders) > 0 {
		checks = append(checks, "Run the tests in "+text.Some(folders, mostRisks))
	}
	return append(checks, "Run `abumi drift` if you add or move code, or make one element use another")
}

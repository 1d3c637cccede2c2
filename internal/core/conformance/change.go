package conformance

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"abumi/internal/base/diag"
	"abumi/internal/base/lists"
	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/core/rule"
	"abumi/internal/core/tree"
)

// manyFiles is the size of change from which judging every file is the quicker way.
const manyFiles = 200

// Added returns only what some writes would add to the findings of a tree. files
// has their content by path from the project's root, and nil for a file that is deleted.
//
// A violation that was there is not added by moving it within its file or by
// renaming the file; a second copy of it is. The baseline is that of the tree before.
// Unless it is asked to be thorough, it reads the changed files and what their new imports lead to.
func Added(ctx context.Context, rec *record.Record, before *graph.Scanner, files map[string][]byte, options Options) (*Report, error) {
	return Compare(ctx, rec, before, before.With(files), slices.Collect(maps.Keys(files)), options)
}

// Compare is [Added] for a change that has its own tree. paths lists every file in which the two differ.
func Compare(ctx context.Context, rec *record.Record, before, after *graph.Scanner, paths []string, options Options) (*Report, error) {
	options.Thorough = options.Thorough || len(paths) > manyFiles
	e := newEngine(rec, options)
	c := &change{engine: e, before: e.view(before), after: e.view(after), paths: lists.Set(paths)}
	c.renames = sync.OnceValue(c.findRenames)
	c.after.earlier = func(path string) []*excuse { return c.before.excusesIn(c.former(path)) }

	inFiles, err := c.addedInFiles(ctx)
	if err != nil {
		return nil, err
	}
	onCycles, err := c.closedCycles(ctx)
	if err != nil {
		return nil, err
	}
	found, err := c.lessKnown(slices.Concat(inFiles, c.inProject()), onCycles)
	if err != nil {
		return nil, err
	}
	c.note()
	return c.after.finish(found), nil
}

// change is the code before and after.
type change struct {
	*engine
	before, after *view
	paths         []string // where they differ, in order
	renames       func() map[string]string
	old           []violation // those of before that may account for some of after
}

func (c *change) changes(path string) bool {
	_, ok := slices.BinarySearch(c.paths, path)
	return ok
}

// former returns the name that a file or folder had before the change.
func (c *change) former(name string) string { return cmp.Or(c.renames()[name], name) }

// present returns those of the paths that are files of the project.
func (v *view) present(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return v.tree.Type(p) != tree.Regular || v.tree.Ignored(p) })
}

// addedInFiles finds the violations that may be new. The code before is judged only where there is one to compare.
func (c *change) addedInFiles(ctx context.Context) ([]violation, error) {
	paths := slices.DeleteFunc(c.after.present(c.paths), func(p string) bool { return !c.wanted(p) })
	c.report.Files = len(c.after.files(paths))
	if c.options.Thorough {
		var err error
		if paths, err = c.after.everyPath(ctx); err != nil {
			return nil, err
		}
	}
	found, err := c.after.judgeFiles(ctx, paths)
	if err != nil {
		return nil, err
	}
	if c.old, err = c.before.judgeFiles(ctx, c.formerFiles(found)); err != nil {
		return nil, err
	}
	chains, err := c.addedChains(ctx, c.after.files(paths))
	if err != nil {
		return nil, err
	}
	old, err := c.oldChains(ctx, chains)
	c.old = append(c.old, old...)
	return append(found, chains...), err
}

// formerFiles returns the files that the violations stand in, as they were called before the change.
func (c *change) formerFiles(found []violation) []string {
	var files []string
	for i := range found {
		files = append(files, c.former(found[i].File))
	}
	slices.Sort(files)
	return c.before.present(slices.Compact(files))
}

// inProject judges the files that must exist, if one has gone, and the model, if that has changed.
// The rules stay those of before, now read against the new model.
func (c *change) inProject() []violation {
	rules := c.record.Rules
	if slices.ContainsFunc(c.paths, func(p string) bool { return p == model.File || strings.HasPrefix(p, model.Folder+"/") }) {
		var mistakes diag.List // they are for whoever loads the new record to report
		rules = rule.Load(c.record.Tree, model.Load(c.after.tree, &mistakes), &mistakes)
	} else if !c.options.Thorough && !slices.ContainsFunc(c.paths, func(p string) bool { return c.after.tree.Type(p) != tree.Regular }) {
		return nil
	}
	found := slices.DeleteFunc(judgeProject(rules, c.after.tree), func(v violation) bool { return !c.wanted(v.File) })
	if len(found) > 0 {
		c.old = append(c.old, judgeProject(c.record.Rules, c.before.tree)...)
	}
	return found
}

// note reports what the changed files hold that keeps them from being judged in full.
func (c *change) note() {
	c.report.Waived = c.after.waived
	for _, flaw := range c.after.scanner.Flaws() {
		if c.changes(flaw.Path) {
			c.noteFlaw(flaw)
		}
	}
	for _, p := range c.after.present(c.paths) {
		if !c.wanted(p) {
			continue
		}
		f, err := c.after.scanner.File(p)
		if skip, ok := errors.AsType[*graph.Skip](err); ok {
			c.noteSkipped(*skip)
		}
		if f != nil {
			c.noteUnresolved(f, func() *graph.File { return c.before.file(c.former(p)) })
		}
		if f != nil || c.after.excuses[p] != nil {
			c.after.noteWaivers(slices.DeleteFunc(slices.Clone(c.after.excusesIn(p)), func(x *excuse) bool { return !x.added }), false)
		}
	}
}

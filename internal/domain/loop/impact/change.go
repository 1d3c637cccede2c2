package impact

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/adapter/git"
	"abumi/internal/base/fault"
	"abumi/internal/base/ospath"
	"abumi/internal/base/text"
	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// change is a request worked out into elements and files.
type change struct {
	whole    []*model.Element // the element that was named, with all inside it
	files    []string         // in byte order
	elements []*model.Element // the one that was named, and the owners of the files
	scanner  *graph.Scanner   // with deleted files put back, so that imports of them still lead there
	notices  []string
}

func changeOf(ctx context.Context, p *project.Project, rec *record.Record, request Request) (*change, error) {
	element, base, branch := strings.TrimSpace(request.Element), strings.TrimSpace(request.Base), strings.TrimSpace(request.Branch)
	switch {
	case element == "" && base == "" && branch == "" && len(request.Files) == 0:
		return nil, fault.Invalid.Errorf("say what would change: give an element, files, a base or a branch")
	case base != "" && branch != "":
		return nil, fault.Invalid.Errorf("a base is for the work that is checked out, and a branch for other work: leave one out")
	case base+branch != "" && p.Git == nil:
		return nil, fault.Invalid.Errorf("%s is not in a git repository, so it has no branches: give an element or files", p.Root)
	}
	c := &change{scanner: p.Scanner()}
	var err error
	if element != "" {
		err = c.addElement(p, element)
	}
	if err == nil {
		err = c.addFiles(ctx, p, request.Files)
	}
	if err == nil && base != "" {
		err = c.addSince(ctx, p, base)
	}
	if err == nil && branch != "" {
		err = c.addBranch(ctx, p, branch)
	}
	slices.Sort(c.files)
	c.files = slices.Compact(c.files)
	c.elements = distinct(append(c.elements, ownersOf(rec.Model, c.files)...))
	return c, err
}

func (c *change) addElement(p *project.Project, ref string) error {
	rec, err := p.RequireRecord()
	if err != nil {
		return err
	}
	e, err := rec.Model.Find(ref)
	if err != nil {
		return err
	}
	c.elements = []*model.Element{e}
	c.whole = slices.DeleteFunc(slices.Clone(rec.Model.Elements()), func(in *model.Element) bool { return !model.Within(in.ID, e.ID) })
	return nil
}

func (c *change) addFiles(ctx context.Context, p *project.Project, given []string) error {
	var folders, missing []string
	for _, name := range given {
		if strings.TrimSpace(name) == "" {
			return fault.Invalid.Errorf("a file's path is empty: give it from the project's root")
		}
		switch path, err := p.Rel(name); {
		case err != nil:
			return err
		case p.Tree.Type(path) == tree.Dir:
			folders = append(folders, path)
		case p.Tree.Type(path) == tree.Missing:
			missing = append(missing, path)
		default:
			c.files = append(c.files, path)
		}
	}
	if len(folders) > 0 {
		all, err := c.scanner.Tree().Files()
		if err != nil {
			return fmt.Errorf("list the files: %w", err)
		}
		c.files = append(c.files, slices.DeleteFunc(slices.Clone(all), func(file string) bool { return !tree.Under(file, folders) })...)
	}
	return c.addMissing(ctx, p, missing)
}

// addMissing takes each path for a file that has been deleted since the last commit, or else for a new one.
func (c *change) addMissing(ctx context.Context, p *project.Project, paths []string) (err error) {
	var committed git.Versions
	if len(paths) > 0 && p.Git.Head(ctx).Commit != "" {
		if committed, err = p.Git.AtCommit(ctx, p.Root, "HEAD"); err != nil {
			return err
		}
	}
	c.restore(p, committed)
	c.files = append(c.files, paths...)
	if unknown := slices.DeleteFunc(paths, func(path string) bool { return committed[path] != nil }); len(unknown) > 0 {
		c.notices = append(c.notices, "Not in the project, and taken to be new: "+text.Some(unknown, 5))
	}
	return nil
}

func (c *change) addSince(ctx context.Context, p *project.Project, base string) error {
	_, shared, err := p.Git.ForkPoint(ctx, base)
	if err != nil {
		return err
	}
	before, err := p.Git.AtCommit(ctx, p.Root, shared)
	if err != nil {
		return err
	}
	c.restore(p, before)
	for path := range before {
		c.files = append(c.files, path)
	}
	if len(before) == 0 {
		c.notices = append(c.notices, "No file has changed since the work left "+text.Quote(base)+".")
	}
	return nil
}

func (c *change) addBranch(ctx context.Context, p *project.Project, branch string) error {
	tip, shared, err := p.Git.ForkPoint(ctx, branch)
	if err != nil {
		return err
	}
	changed, err := p.Git.Committed(ctx, shared, tip)
	if err != nil {
		return err
	}
	for _, file := range changed {
		if path, ok := ospath.Inside(p.Root, filepath.Join(p.Git.Root, file.Path)); ok {
			c.files = append(c.files, path)
		}
	}
	if tip == shared {
		c.notices = append(c.notices, "All of "+text.Quote(branch)+" is in the work that is checked out. For that work, give the base that it started from.")
	}
	return nil
}

// restore puts back those of some earlier files that are gone.
func (c *change) restore(p *project.Project, earlier git.Versions) {
	gone := git.Versions{}
	for path, content := range earlier {
		if content != nil && p.Tree.Type(path) == tree.Missing {
			gone[path] = content
		}
	}
	if len(gone) > 0 {
		c.scanner = c.scanner.With(gone)
	}
}

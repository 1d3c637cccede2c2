package memory

import (
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/lists"
	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/core/tree"
)

// fileChange words how a file has changed since its mark, or gives "" for an ordinary edit.
func (c *scene) fileChange(was fileMark) string {
	switch {
	case c.tree.Type(was.Path) == tree.Missing:
		return text.Quote(was.Path) + " was moved or removed"
	case was.Text.rewritten(c.lines(was.Path)) || was.Text.outgrown(c.lines(was.Path)):
		return text.Quote(was.Path) + " was largely rewritten"
	default:
		return ""
	}
}

// elementChange words how an element has changed since its mark, or gives "" for ordinary edits.
func (c *scene) elementChange(was elementMark) string {
	if c.model == nil {
		return ""
	}
	return c.changes.Get(was.key(), func(string) string { return c.compare(was) })
}

func (c *scene) compare(was elementMark) string {
	e := c.element(was.ID)
	if e == nil {
		return c.fate(was)
	}
	for _, change := range []func(elementMark, *model.Element) string{c.split, c.moved, c.rewired, c.rewritten} {
		if how := change(was, e); how != "" {
			return how
		}
	}
	return ""
}

func (c *scene) fate(was elementMark) string {
	switch heirs := c.heirs(was); {
	case len(heirs) > 1:
		return fmt.Sprintf("%s was split into %s", was.ID, text.Some(heirs, 3))
	case len(heirs) == 1 && !model.Within(was.ID, heirs[0]):
		return fmt.Sprintf("%s was moved to %s", was.ID, heirs[0])
	default:
		return was.ID + " was removed"
	}
}

// heirs returns the elements that took the place of one that is gone: the one with its
// name, or else those that own its files, or else the nearest that held it.
func (c *scene) heirs(was elementMark) []string {
	_, key := model.Split(was.ID)
	var owners []string
	for _, file := range c.surviving(was.files()) {
		owners = append(owners, c.owner(file))
	}
	owners = sortedSet(owners)
	for _, name := range lists.AppendNew(nil, was.Name, key) {
		e, err := c.model.Find(name)
		if err == nil && !slices.ContainsFunc(owners, func(id string) bool { return !model.Within(id, e.ID) }) {
			return []string{e.ID}
		}
	}
	// One that holds all the others stands for them, as after a rename of an element with parts.
	if len(owners) > 0 && !model.Within(was.ID, owners[0]) && !slices.ContainsFunc(owners, func(id string) bool { return !model.Within(id, owners[0]) }) {
		return owners[:1]
	}
	for id := was.ID; len(owners) == 0 && strings.Contains(id, "."); {
		if id, _ = model.Split(id); c.element(id) != nil {
			return []string{id}
		}
	}
	return owners
}

func (c *scene) surviving(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return c.tree.Type(file) != tree.Regular })
}

// split finds an element that has been given parts, or has handed a third of its files to others.
func (c *scene) split(was elementMark, e *model.Element) string {
	if was.Parts == 0 && len(e.Children) > 1 {
		return fmt.Sprintf("%s was split into %s", e.ID, text.Some(model.IDs(e.Children), 3))
	}
	var takers []string
	files := c.surviving(was.files())
	for _, file := range files {
		if owner := c.owner(file); owner != "" && owner != e.ID && (slices.Contains(was.Own, file) || !model.Within(owner, e.ID)) {
			takers = append(takers, owner)
		}
	}
	if len(takers) > 0 && 3*len(takers) >= len(files) {
		return fmt.Sprintf("%s was split: part of its code is now in %s", e.ID, text.Some(sortedSet(takers), 3))
	}
	return ""
}

// moved finds an element whose globs have changed and no longer hold most of its files.
func (c *scene) moved(was elementMark, e *model.Element) string {
	if len(was.Code) == 0 || !slices.ContainsFunc(was.Code, func(g string) bool { return !slices.Contains(e.Code, g) }) {
		return ""
	}
	files := was.files()
	kept := slices.DeleteFunc(c.surviving(files), func(file string) bool { return !model.Within(c.owner(file), e.ID) })
	switch {
	case 2*len(kept) > len(files):
		return ""
	case len(e.Code) == 0:
		return e.ID + " no longer has code"
	default:
		return fmt.Sprintf("the code of %s was moved to %s", e.ID, text.Some(e.Code, 3))
	}
}

// rewired looks at what the model declares, and at what the code imports.
func (c *scene) rewired(was elementMark, e *model.Element) string {
	how := shift(was.Uses, declaredUses(e))
	if files := c.successors(was, e); how == "" && checksum(c.allLines(files)) != was.Sum {
		var before, now []string
		for _, target := range was.Imports {
			before = append(before, c.dependency(e.ID, target))
		}
		for _, file := range files {
			for _, target := range c.imports(file) {
				now = append(now, c.dependency(e.ID, target))
			}
		}
		how = shift(sortedSet(before), sortedSet(now))
	}
	if how == "" {
		return ""
	}
	return fmt.Sprintf("the dependencies of %s changed: %s", e.ID, how)
}

// shift words the difference between two sets if it is substantial: two or more,
// and more than they have in common.
func shift(before, now []string) string {
	gained := slices.DeleteFunc(slices.Clone(now), func(id string) bool { return slices.Contains(before, id) })
	lost := slices.DeleteFunc(slices.Clone(before), func(id string) bool { return slices.Contains(now, id) })
	if changed := len(gained) + len(lost); changed < 2 || changed <= len(now)-len(gained) {
		return ""
	}
	var parts []string
	if len(gained) > 0 {
		parts = append(parts, "now "+text.Some(gained, 3))
	}
	if len(lost) > 0 {
		parts = append(parts, "no longer "+text.Some(lost, 3))
	}
	return strings.Join(parts, ", ")
}

// successors returns the files that stand for the sampled ones today. The
// element is listed anew only if it was small or has lost one of them.
func (c *scene) successors(was elementMark, e *model.Element) []string {
	files := c.surviving(was.files())
	if len(files) < sampleSize {
		files = lists.AppendNew(files, c.sample(e)...)
	}
	return files
}

func (c *scene) rewritten(was elementMark, e *model.Element) string {
	files := c.successors(was, e)
	if len(files) == 0 && len(was.files()) > 0 {
		return "the code of " + e.ID + " was moved or removed"
	}
	if was.Text.rewritten(c.allLines(files)...) {
		return "the code of " + e.ID + " was largely rewritten"
	}
	return ""
}

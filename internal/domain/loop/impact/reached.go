package impact

import (
	"cmp"
	"fmt"
	"slices"
)

// path returns the elements from the visit's back to the changed one. Code that no element owns goes by its file.
func (v *visit) path() []string {
	var names []string
	for last := (*visit)(nil); v != nil; last, v = v, v.from {
		switch {
		case last != nil && last.element == v.element:
		case v.element == nil:
			names = append(names, v.unit.path)
		default:
			names = append(names, v.element.ID)
		}
	}
	return names
}

// evidence words each import and declared use on the way back to the change.
func (v *visit) evidence() []string {
	var lines []string
	for ; v.from != nil; v = v.from {
		switch {
		case v.edge != nil:
			lines = append(lines, fmt.Sprintf("%s:%d imports %s", v.edge.File, v.edge.Line, v.edge.Target))
		case v.use != nil && v.use.Technology != "":
			lines = append(lines, fmt.Sprintf("%s uses %s (%s)", v.element.ID, v.use.To, v.use.Technology))
		case v.use != nil:
			lines = append(lines, fmt.Sprintf("%s uses %s (declared)", v.element.ID, v.use.To))
		case v.steps > v.from.steps && v.element != v.from.element:
			lines = append(lines, fmt.Sprintf("%s shares a package with %s", v.unit.path, v.from.unit.path))
		}
	}
	return lines
}

// importers returns the files that import changed code and do not change themselves, tests aside.
func (w *wave) importers() []string {
	changed := map[*unit]bool{}
	for _, v := range w.files {
		if v.steps == 0 {
			changed[v.unit] = true
		}
	}
	var paths []string
	add := func(u *unit) {
		for _, by := range u.importers {
			if !changed[by.unit] && !by.unit.isTest() {
				paths = append(paths, by.unit.path)
			}
		}
	}
	folders := map[*unit]bool{}
	for u := range changed {
		add(u)
		if folder := w.folderOf(u); folder != nil && !folders[folder] {
			folders[folder] = true
			add(folder)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// tests returns the test files that were reached, nearest first.
func (w *wave) tests() []string {
	visits := slices.DeleteFunc(slices.Clone(w.files), func(v *visit) bool { return v.unit.file == nil || !v.unit.file.Test })
	slices.SortFunc(visits, func(a, b *visit) int {
		return cmp.Or(cmp.Compare(a.steps, b.steps), cmp.Compare(a.distance, b.distance), cmp.Compare(a.unit.path, b.unit.path))
	})
	paths := make([]string, len(visits))
	for i, v := range visits {
		paths[i] = v.unit.path
	}
	return paths
}

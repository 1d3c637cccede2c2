package adr

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/tree"
)

// shelf is a log's files, known by name before any is read.
type shelf struct {
	files  []*entry
	byPath map[string]*entry
	byName map[string][]*entry // by id, and by stem in composed lower case
}

type entry struct {
	path string
	name name
	read func() ([]*Decision, error)
}

func (l *Log) listFiles() (*shelf, error) {
	folders, err := l.folders()
	if err != nil {
		return nil, err
	}
	s := &shelf{byPath: map[string]*entry{}, byName: map[string][]*entry{}}
	for _, folder := range folders {
		if folder = path.Clean(folder); l.tree.Type(folder) == tree.Regular {
			l.shelve(s, folder)
		} else {
			l.walk(s, folder, 0)
		}
	}
	slices.SortFunc(s.files, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.folder(), b.folder()), cmp.Compare(a.name.number.series, b.name.number.series),
			cmp.Compare(a.name.number.n, b.name.number.n), cmp.Compare(a.path, b.path))
	})
	return s, nil
}

func (l *Log) walk(s *shelf, dir string, depth int) {
	for _, item := range l.tree.List(dir) {
		switch full := path.Join(dir, item.Name); {
		case strings.HasPrefix(item.Name, "."), item.Name == "node_modules":
		case item.Type == tree.Dir:
			if dir != "." && depth < maxDepth {
				l.walk(s, full, depth+1)
			}
		case isDocument(full) && (dir != "." || readName(full).digits != ""):
			l.shelve(s, full)
		}
	}
}

func (l *Log) shelve(s *shelf, at string) {
	if s.byPath[at] != nil {
		return
	}
	f := &entry{path: at, name: readName(at)}
	f.read = sync.OnceValues(func() ([]*Decision, error) { return l.read(s, f) })
	s.files, s.byPath[at] = append(s.files, f), f
	if !isCompanion(at) {
		for _, key := range slices.Compact([]string{nameKey(f.name.id()), nameKey(f.name.stem)}) {
			s.byName[key] = append(s.byName[key], f)
		}
	}
}

func nameKey(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// folder returns the folder whose series the file belongs to.
func (f *entry) folder() string {
	dir := path.Dir(f.path)
	if f.name.stem == path.Base(dir) && f.name.digits != "" {
		return path.Dir(dir)
	}
	return dir
}

func (l *Log) read(s *shelf, f *entry) ([]*Decision, error) {
	data, err := l.tree.Read(f.path)
	if errors.Is(err, tree.ErrTooLarge) || len(data) > maxFileSize {
		return nil, fault.Record.Errorf("%s is over %d MB, too large for a decision: move it out of the ADR folder", f.path, maxFileSize>>20)
	}
	if err != nil {
		return nil, fault.Record.Errorf("read the decision %s: %w", f.path, err)
	}
	if err := diag.Unmerged(f.path, text.View(data)); err != nil { // either side may give the status
		return nil, err
	}
	decisions := parse(f.path, data)
	siblings := make(map[string]bool, len(decisions))
	for _, d := range decisions {
		siblings[d.ID] = true
	}
	for _, d := range decisions {
		d.log = l
		for _, links := range []*[]Link{&d.Supersedes, &d.SupersededBy, &d.Amends, &d.AmendedBy} {
			var resolved []Link
			for _, link := range *links {
				if link.Path == "" && siblings[link.ID] {
					link.Path = f.path
				} else {
					link = s.resolve(f, link)
				}
				if link != d.link() && link != (Link{}) {
					resolved = appendLink(resolved, link)
				}
			}
			*links = resolved
		}
	}
	return decisions, nil
}

// resolve finds a link's target by its path, by its file name (it may have moved)
// or by its number, near the source first. It never picks one of several.
// A link to some other page comes back empty.
func (s *shelf) resolve(from *entry, link Link) Link {
	if f := s.byPath[link.Path]; f != nil && (f.name.digits != "" || link.ID == "") {
		return Link{ID: f.name.id(), Path: f.path}
	} else if f != nil {
		return link
	}
	keys := []string{link.ID}
	if link.Path != "" {
		named := readName(link.Path)
		keys = []string{named.stem, link.ID}
		if link.ID == "" && named.digits != "" {
			link.ID = named.id()
		}
	}
	for _, key := range keys {
		found := s.byName[nameKey(key)]
		if near := slices.DeleteFunc(slices.Clone(found), func(f *entry) bool { return f.folder() != from.folder() }); len(near) > 0 {
			found = near
		}
		if len(found) == 1 {
			return Link{ID: found[0].name.id(), Path: found[0].path}
		}
	}
	return Link{ID: link.ID}
}

package adr

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/parallel"
	"abumi/internal/core/tree"
)

const (
	maxFileSize = 4 << 20
	maxDepth    = 12 // folders below an ADR folder; it also ends a loop of links
)

// Log is a project's decisions. It reads nothing until asked, and each file once.
// It is safe for concurrent use; callers must not change what it returns.
type Log struct {
	tree    tree.Tree
	folders func() ([]string, error)
	shelf   func() (*shelf, error)
	all     func() ([]*Decision, error)
}

// Open returns the log kept in folders, which may also name single files.
// With nil folders it finds them as [Folders] does, when first needed.
func Open(t tree.Tree, folders []string) *Log {
	l := &Log{tree: t}
	l.folders = sync.OnceValues(func() ([]string, error) {
		if folders == nil {
			return Folders(t)
		}
		return folders, nil
	})
	l.shelf = sync.OnceValues(l.listFiles)
	l.all = sync.OnceValues(l.readAll)
	return l
}

// Folders returns the folders that the log is kept in.
func (l *Log) Folders() ([]string, error) { return l.folders() }

// All returns every decision, by folder and number. One that an accepted
// successor supersedes is Superseded here, whatever its own file says.
func (l *Log) All() ([]*Decision, error) { return l.all() }

// At returns the decision in a file, reading no other. Its status is the file's own: see [Decision.Settled].
func (l *Log) At(file string) (*Decision, error) {
	s, err := l.shelf()
	if err != nil {
		return nil, err
	}
	var found []*Decision
	if f := s.byPath[path.Clean(strings.ReplaceAll(file, `\`, "/"))]; f != nil {
		if found, err = f.read(); err != nil {
			return nil, err
		}
	}
	if len(found) == 0 {
		return nil, fault.NotFound.Errorf("%q is not a decision in %s: `abumi adr list` shows those that are", file, l.where())
	}
	return only(file, found)
}

// Find returns the decision that ref names: "ADR-7", "ADR-0007", "7", a file's name
// with or without its number, or a path. Where the names of the files give the
// answer it reads only the one. Its status is the file's own: see [Decision.Settled].
func (l *Log) Find(ref string) (*Decision, error) {
	s, err := l.shelf()
	if err != nil {
		return nil, err
	}
	ref = strings.TrimSpace(ref)
	if isDocument(ref) {
		file := path.Clean(strings.ReplaceAll(ref, `\`, "/"))
		if s.byPath[file] != nil {
			return l.At(file)
		}
		return l.findAmong(s, ref, func(f *entry) bool { return strings.HasSuffix(f.path, "/"+file) }, nil)
	}
	if num, ok := parseNumber(ref); ok {
		return l.findNumber(s, ref, num)
	}
	return l.findAmong(s, ref, func(f *entry) bool { return f.name.answersTo(ref) }, nil)
}

func (l *Log) findNumber(s *shelf, ref string, num number) (*Decision, error) {
	// Where a team has its own prefix, "ADR-7" still means its number 7.
	anySeries := num.series == "ADR" && len(s.byName[nameKey(num.String())]) == 0
	fits := func(n number) bool { return n == num || anySeries && n.n == num.n }
	// A file without a number in its name may have one in its title.
	mayHold := func(f *entry) bool { return f.name.digits == "" || f.name.numbered && fits(f.name.number) }
	return l.findAmong(s, ref, mayHold, func(d *Decision) bool {
		n, ok := parseNumber(d.ID)
		return ok && fits(n)
	})
}

func (l *Log) findAmong(s *shelf, ref string, mayHold func(*entry) bool, is func(*Decision) bool) (*Decision, error) {
	var found []*Decision
	for _, f := range s.files {
		if !mayHold(f) {
			continue
		}
		decisions, err := f.read()
		if err != nil {
			return nil, err
		}
		for _, d := range decisions {
			if is == nil || is(d) {
				found = append(found, d)
			}
		}
	}
	if len(found) > 0 {
		return only(ref, found)
	}
	hint := "`abumi adr list` shows those that exist"
	var stems []string
	for _, f := range s.files {
		stems = append(stems, f.name.stem, strings.TrimLeft(f.name.slug, "-_. "))
	}
	if near := diag.Nearest(ref, stems); near != "" && is == nil {
		hint = fmt.Sprintf("did you mean %q?", near)
	}
	return nil, fault.NotFound.Errorf("no decision %q in %s: %s", ref, l.where(), hint)
}

func only(ref string, found []*Decision) (*Decision, error) {
	if len(found) == 1 {
		return found[0], nil
	}
	var places []string
	for _, d := range found[:min(len(found), 8)] {
		places = append(places, d.Path)
	}
	if len(slices.Compact(slices.Clone(places))) == 1 {
		return nil, fault.Invalid.Errorf("%q names %d decisions in %s: give a number that only one of them has", ref, len(found), places[0])
	}
	return nil, fault.Invalid.Errorf("%q names %d decisions (%s): give the path of the one you mean", ref, len(found), strings.Join(places, ", "))
}

func (l *Log) where() string {
	folders, _ := l.folders() // the caller has seen its error
	return cmp.Or(strings.Join(folders, ", "), "this project, which has no ADR folder")
}

func (l *Log) readAll() ([]*Decision, error) {
	s, err := l.shelf()
	if err != nil {
		return nil, err
	}
	parallel.Each(len(s.files), func(i int) { _, _ = s.files[i].read() }) // the loop takes the results in order
	var all []*Decision
	for _, f := range s.files {
		decisions, err := f.read()
		if err != nil {
			return nil, err
		}
		for _, d := range decisions {
			settled := *d
			settled.log = nil
			settled.SupersededBy, settled.AmendedBy = slices.Clone(d.SupersededBy), slices.Clone(d.AmendedBy)
			all = append(all, &settled)
		}
	}
	settle(all)
	return all, nil
}

// settle tells each decision what its successors say of it. A successor counts
// once it has been accepted, even if it has since been superseded in its turn.
func settle(all []*Decision) {
	byLink := make(map[Link]*Decision, len(all))
	var successors []*Decision
	for _, d := range all {
		byLink[d.link()] = d
		if d.Status != Proposed && d.Status != Rejected {
			successors = append(successors, d)
		}
	}
	for _, d := range successors {
		for _, link := range d.Amends {
			if old := byLink[link]; old != nil {
				old.AmendedBy = appendLink(old.AmendedBy, d.link())
			}
		}
		for _, link := range d.Supersedes {
			// Where the older one says that only a part of it went, it knows best.
			if old := byLink[link]; old != nil && old.Status != Rejected && !slices.Contains(old.AmendedBy, d.link()) {
				old.Status, old.SupersededBy = Superseded, appendLink(old.SupersededBy, d.link())
			}
		}
	}
}

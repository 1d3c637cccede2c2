package conformance

import (
	"bytes"
	"hash/maphash"
	"maps"
	"path"
	"slices"

	"abumi/internal/core/tree"
)

// findRenames pairs each file that the change creates with one that it deletes
// and that is much the same, and their folders likewise. The result gives old names by new.
func (c *change) findRenames() map[string]string {
	var created, deleted []string
	for _, p := range c.paths {
		switch was, is := c.before.tree.Type(p) == tree.Regular, c.after.tree.Type(p) == tree.Regular; {
		case is && !was:
			created = append(created, p)
		case was && !is:
			deleted = append(deleted, p)
		}
	}
	if created == nil || deleted == nil {
		return nil
	}
	old := newLineIndex()
	for _, p := range deleted {
		old.add(p, readText(c.before.tree, p))
	}
	var pairs []likeness
	for _, p := range created {
		pairs = append(pairs, old.like(p, readText(c.after.tree, p))...)
	}
	slices.SortStableFunc(pairs, func(a, b likeness) int { return b.score - a.score })
	former, taken := map[string]string{}, map[string]bool{}
	for _, pair := range pairs {
		if former[pair.is] != "" || taken[pair.was] {
			continue
		}
		former[pair.is], taken[pair.was] = pair.was, true
		for is, was := tree.Parent(pair.is), tree.Parent(pair.was); is != was && former[is] == "" && len(c.before.tree.List(is)) == 0; {
			former[is] = was
			is, was = tree.Parent(is), tree.Parent(was)
		}
	}
	return former
}

// likeness says how much of two files is the same: 100 for all, and one more for the same name.
type likeness struct {
	is, was string
	score   int
}

// lineIndex finds the files that share lines with another.
type lineIndex struct {
	seed    maphash.Seed
	paths   []string
	sizes   []int
	holders map[uint64][]int
}

func newLineIndex() *lineIndex {
	return &lineIndex{seed: maphash.MakeSeed(), holders: map[uint64][]int{}}
}

// lines returns a hash of each different line that is not blank.
func (x *lineIndex) lines(src []byte) []uint64 {
	var hashes []uint64
	for line := range bytes.Lines(src) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			hashes = append(hashes, maphash.Bytes(x.seed, line))
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

func (x *lineIndex) add(file string, src []byte) {
	lines := x.lines(src)
	for _, line := range lines {
		x.holders[line] = append(x.holders[line], len(x.paths))
	}
	x.paths, x.sizes = append(x.paths, file), append(x.sizes, len(lines))
}

// like returns the files that share half of their lines with this one, or a third and the name.
func (x *lineIndex) like(file string, src []byte) []likeness {
	const commonplace = 64 // a line that more files hold says nothing of which one this was, and counts for each
	lines := x.lines(src)
	shared, anywhere := map[int]int{}, 0
	for _, line := range lines {
		if len(x.holders[line]) > commonplace {
			anywhere++
			continue
		}
		for _, i := range x.holders[line] {
			shared[i]++
		}
	}
	var found []likeness
	for _, i := range slices.Sorted(maps.Keys(shared)) {
		score := min(100, 200*(shared[i]+anywhere)/(len(lines)+x.sizes[i]))
		if path.Base(x.paths[i]) == path.Base(file) && score >= 33 {
			found = append(found, likeness{file, x.paths[i], score + 1})
		} else if score >= 50 {
			found = append(found, likeness{file, x.paths[i], score})
		}
	}
	return found
}

package guard

import (
	"iter"
	"maps"
	"slices"

	"abumi/internal/core/conformance"
	"abumi/internal/core/graph"
)

// blame works out whose doing the changes since a snapshot are.
type blame struct {
	*site
	snapshot
	changes map[string]changed
	late    bool     // the tool ended long ago, or never ran
	named   []string // the changed files that the tool names, and that git did not write
}

func (s *site) newBlame(snap snapshot, changes map[string]changed, late bool) *blame {
	b := &blame{site: s, snapshot: snap, changes: changes, late: late}
	for _, file := range slices.Sorted(maps.Keys(changes)) {
		if !changes[file].byGit && !late && (snap.Only || snap.Evidence.names(s, file)) {
			b.named = append(b.named, file)
		}
	}
	return b
}

// split returns the findings that are the agent's, and those that may be. The others are somebody else's.
func (b *blame) split(findings []conformance.Finding) (sure, unsure []conformance.Finding) {
	for _, f := range findings {
		switch {
		case slices.Contains(b.named, f.File), b.spelledOut(f):
			sure = append(sure, f)
		case b.mayBeOwn(f.File):
			unsure = append(unsure, f)
		}
	}
	// A script that can be read, and that accounts for a change, is taken at its word.
	if !b.Evidence.Blind && len(sure)+len(b.products()) > 0 {
		return sure, nil
	}
	return sure, unsure
}

// spelledOut reports whether the tool's text holds what breaks the rule, other than for a file that it names.
func (b *blame) spelledOut(f conformance.Finding) bool {
	offence := conformance.LineReader(b.p.Tree)(f.File, f.Line)
	for spec, line := range b.importsOf(f.File) {
		if line == f.Line {
			offence = spec
		}
	}
	if b.Evidence.OnlyGit || !b.Evidence.holds(offence) {
		return false
	}
	if b.late || b.changes[f.File].byGit {
		return b.Evidence.names(b.site, f.File)
	}
	for _, file := range b.products() {
		for spec := range b.importsOf(file) {
			if spec == offence {
				return false
			}
		}
	}
	return true
}

func (b *blame) importsOf(file string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		source, err := b.p.Scanner().File(file)
		if err != nil {
			return
		}
		for _, edge := range source.Edges {
			if !yield(edge.Import, edge.Line) {
				return
			}
		}
	}
}

// products returns the source files that the tool names and has changed, its own scripts aside.
func (b *blame) products() []string {
	return slices.DeleteFunc(slices.Clone(b.named), func(file string) bool {
		return graph.LanguageOf(file) == nil || slices.Contains(b.Evidence.Scripts, hash(b.abs(file)))
	})
}

// mayBeOwn reports whether the tool could have written a file without a sign of it.
func (b *blame) mayBeOwn(file string) bool {
	c := b.changes[file]
	return !b.late && !c.byGit && !c.pending && !b.Evidence.OnlyGit
}

package conformance

import (
	"bytes"
	"path"
	"slices"

	"abumi/internal/base/diag"
	"abumi/internal/core/conformance/baseline"
	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// ledger is a baseline whose entries are struck off as they excuse violations.
type ledger struct {
	entries []baseline.Entry
	spent   []bool
	byKey   map[baseline.Key][]int
	// moved has the entries of files that are gone, by file name alone: a file keeps its entries in another folder.
	moved map[baseline.Key][]int
}

func openLedger(t tree.Tree) (*ledger, error) {
	var mistakes diag.List
	l := &ledger{entries: baseline.Load(t, &mistakes), byKey: map[baseline.Key][]int{}, moved: map[baseline.Key][]int{}}
	l.spent = make([]bool, len(l.entries))
	for i, e := range l.entries {
		l.byKey[e.Key] = append(l.byKey[e.Key], i)
	}
	return l, mistakes.Err()
}

// follow lets the entries of files that t no longer has excuse the same in files of the same name.
func (l *ledger) follow(t tree.Tree) {
	for i, e := range l.entries {
		if t.Type(e.Where) == tree.Missing {
			l.moved[nameOnly(e.Key)] = append(l.moved[nameOnly(e.Key)], i)
		}
	}
}

func nameOnly(k baseline.Key) baseline.Key {
	k.Where = path.Base(k.Where)
	return k
}

// spend strikes off an entry for the key, and reports whether there was one.
func (l *ledger) spend(key baseline.Key) bool {
	return l.spendOne(l.byKey, key) || l.spendOne(l.moved, nameOnly(key))
}

func (l *ledger) spendOne(index map[baseline.Key][]int, key baseline.Key) bool {
	for left := index[key]; len(left) > 0; left = left[1:] {
		if !l.spent[left[0]] {
			l.spent[left[0]], index[key] = true, left[1:]
			return true
		}
	}
	return false
}

// lessKnown drops the violations that were there before the change, and then those
// that the baseline lists. Those on cycles are known to be new.
func (c *change) lessKnown(found, onCycles []violation) ([]violation, error) {
	found, kept := c.lessOld(found)
	if found = append(found, onCycles...); len(found) == 0 {
		return nil, nil
	}
	accepted, err := openLedger(c.record.Tree)
	if err != nil && !c.options.DespiteBaseline {
		return nil, err
	}
	for _, key := range kept {
		accepted.spend(key)
	}
	found = slices.DeleteFunc(found, func(v violation) bool {
		excused := accepted.spend(v.key) || accepted.spend(c.formerKey(v.key))
		if excused {
			c.report.Baselined++
		}
		return excused
	})
	for i := range found {
		c.pointAtChange(&found[i])
	}
	return found, nil
}

func (c *change) formerKey(k baseline.Key) baseline.Key {
	return baseline.Key{Rule: k.Rule, Where: c.former(k.Where), Subject: c.former(k.Subject)}
}

// lessOld lets each old violation account for one that has its key, and returns the rest and the keys that were
// used. Among several with one key, a line that reads as before is the old one.
func (c *change) lessOld(found []violation) (rest []violation, used []baseline.Key) {
	if len(c.old) == 0 {
		return found, nil
	}
	type wording struct {
		baseline.Key
		line string
	}
	left, alike := map[baseline.Key]int{}, map[wording]int{}
	oldLine, newLine := LineReader(c.before.tree), LineReader(c.after.tree)
	for _, v := range c.old {
		left[v.key]++
		alike[wording{v.key, oldLine(v.File, v.Line)}]++
	}
	account := func(v violation, sameLine bool) bool {
		for _, key := range [...]baseline.Key{v.key, c.formerKey(v.key)} {
			w := wording{key, newLine(v.File, v.Line)}
			if left[key] > 0 && (!sameLine || alike[w] > 0) {
				left[key]--
				alike[w]--
				used = append(used, key)
				return true
			}
		}
		return false
	}
	found = slices.DeleteFunc(found, func(v violation) bool { return account(v, true) })
	return slices.DeleteFunc(found, func(v violation) bool { return account(v, false) }), used
}

// LineReader returns a function that gives a line of a file without its indent, or "". It keeps the last file that it read.
func LineReader(t tree.Tree) func(path string, line int) string {
	var current string
	var lines [][]byte
	return func(path string, line int) string {
		if path != current {
			current, lines = path, bytes.Split(readText(t, path), []byte("\n"))
		}
		if line < 1 || line > len(lines) {
			return ""
		}
		return string(bytes.TrimSpace(lines[line-1]))
	}
}

// pointAtChange moves the finding for a chain to the import that the change added to it.
func (c *change) pointAtChange(v *violation) {
	for _, s := range v.chain {
		if !c.changes(s.File) {
			continue
		}
		before := c.before.file(c.former(s.File))
		if before == nil || !slices.ContainsFunc(before.Edges, func(e scan.Edge) bool { return stepOf(&e).Imports == c.former(s.Imports) }) {
			v.File, v.Line, v.Column = s.File, s.Line, s.Column
			return
		}
	}
}

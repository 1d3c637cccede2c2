package conformance

import (
	"bytes"
	"fmt"
	"slices"

	"abumi/internal/base/diag"
	"abumi/internal/base/text"
	"abumi/internal/core/conformance/waiver"
	"abumi/internal/core/graph"
	"abumi/internal/core/rule"
	"abumi/internal/core/scan"
)

// excuse is a waiver with what this run has made of it.
type excuse struct {
	waiver.Waiver
	file  string
	added bool // by the change that is being judged
	valid bool
	used  []string // the rules from which it has excused something
}

func outline(path string, src []byte) scan.Outline {
	if l := graph.LanguageOf(path); l != nil && l.Outline != nil {
		return l.Outline(path, src)
	}
	return scan.Outline{Spans: waiver.LineComments(src)}
}

// excusesIn reads a file's waivers, once.
func (v *view) excusesIn(path string) []*excuse {
	excuses, known := v.excuses[path]
	if known {
		return excuses
	}
	if f := v.file(path); f == nil || f.Waivers {
		if src := readText(v.tree, path); bytes.Contains(src, []byte(graph.WaiverMark)) {
			for _, w := range waiver.Read(src, outline(path, src).Spans) {
				excuses = append(excuses, &excuse{Waiver: w, file: path, valid: w.Flaw == "" && !w.Expired(v.options.Now)})
			}
		}
	}
	if v.earlier != nil && excuses != nil {
		v.markAdded(excuses, v.earlier(path))
	}
	v.excuses[path] = excuses
	return excuses
}

func (v *view) markAdded(excuses, earlier []*excuse) {
	had := map[string]int{}
	for _, x := range earlier {
		had[x.Wording()]++
	}
	for _, x := range excuses {
		if had[x.Wording()]--; had[x.Wording()] < 0 {
			x.added, x.valid = true, x.valid && !v.options.RefuseNewWaivers
		}
	}
}

// excuseFor returns the waiver that excuses a line from a rule, or nil. For the
// file as a whole, which is line 0, the waiver may stand anywhere.
func (v *view) excuseFor(r *rule.Rule, path string, line int) *excuse {
	excuses := v.excusesIn(path)
	if line > 0 {
		start, _ := slices.BinarySearchFunc(excuses, line, func(x *excuse, line int) int { return x.Covers - line })
		end, _ := slices.BinarySearchFunc(excuses, line+1, func(x *excuse, line int) int { return x.Covers - line })
		excuses = excuses[start:end]
	}
	for _, x := range excuses {
		if x.valid && slices.Contains(x.Rules, r.Name) {
			return x
		}
	}
	return nil
}

func (v *view) use(x *excuse, r *rule.Rule) {
	if v.waived++; !slices.Contains(x.used, r.Name) {
		x.used = append(x.used, r.Name)
	}
}

// noteWaivers reports the waivers that do not do what they say. Only a whole check knows that one is unused.
func (v *view) noteWaivers(excuses []*excuse, whole bool) {
	for _, x := range excuses {
		at := diag.Place{File: x.file, Line: x.Line}
		switch {
		case x.Flaw != "":
			v.report.notice(BadWaiver, at, "this waiver excuses nothing: "+x.Flaw, "write "+graph.WaiverMark+" RULE: REASON, with until YYYY-MM-DD before the colon if it should end")
		case x.Expired(v.options.Now):
			v.report.notice(ExpiredWaiver, at, "this waiver ended on "+text.Date(x.Until), "mend the violation and remove the waiver, or agree on a new date")
		case x.added && v.options.RefuseNewWaivers:
			v.report.notice(NewWaiver, at, "a waiver does not excuse the change that adds it", "keep the rule, or ask a person to add the waiver")
		case x.added:
			v.report.notice(NewWaiver, at, "this change adds a waiver: "+text.Quote(x.Reason), "review its reason")
			v.noteRules(x, at, whole)
		default:
			v.noteRules(x, at, whole)
		}
	}
}

func (v *view) noteRules(x *excuse, at diag.Place, whole bool) {
	for _, name := range x.Rules {
		switch {
		case slices.Contains(x.used, name):
		case v.record.Rules.Named(name) == nil:
			v.report.notice(BadWaiver, at, fmt.Sprintf("this waiver cites %q, and no rule has that name", name), diag.Suggest(name, v.record.Rules.Names()))
		case whole:
			v.report.notice(UnusedWaiver, at, "this waiver is unused: its line does not break "+name, "remove it, or put it on or above the line that it is for")
		}
	}
}

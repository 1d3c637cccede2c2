package drift

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/glob"
	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/core/rule"
	"abumi/internal/core/tree"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/architecture/discover"
	"abumi/internal/domain/project"
)

// mender works out the operations that end drift. It goes in steps, each on the
// model that the one before has left: a file must have its owner before its imports mean anything.
type mender struct {
	p          *project.Project
	now        *survey
	earlier    *survey // the code before the work in question, whose drift is left alone; nil for none
	tracker    *tracker
	operations []change.Operation
}

func mend(ctx context.Context, p *project.Project, now, earlier *survey) ([]change.Operation, error) {
	m := &mender{p: p, now: now, earlier: earlier, tracker: newTracker(p, now)}
	for _, step := range []func(context.Context) ([]change.Operation, error){m.followMoves, m.dropGone, m.findOwners, m.declareUses, m.noteDecisions} {
		operations, err := step(ctx)
		if err != nil {
			return nil, err
		}
		if len(operations) == 0 {
			continue
		}
		rec, err := change.Apply(m.now.record, operations)
		if err != nil {
			return nil, err
		}
		if m.now, err = newSurvey(rec, now.tree, now.graph); err != nil {
			return nil, err
		}
		m.operations = append(m.operations, operations...)
	}
	return m.operations, nil
}

// died returns the element's globs that the work in question has left without a file.
func (m *mender) died(e *model.Element) []string {
	return slices.DeleteFunc(m.now.deadCode(e), func(pattern string) bool { return m.earlier != nil && !m.earlier.matches(pattern) })
}

func (m *mender) followMoves(ctx context.Context) (operations []change.Operation, _ error) {
	elements := m.now.record.Model.Elements()
	claims := map[string][]string{} // the ids of the elements that have each glob
	for _, e := range elements {
		for _, pattern := range e.Code {
			claims[pattern] = append(claims[pattern], e.ID)
		}
	}
	for _, e := range elements {
		for _, pattern := range m.died(e) {
			// Code that has moved in with another element's is that one's. An element around this one may share its glob.
			moved := m.tracker.follow(ctx, pattern)
			if moved != "" && !slices.ContainsFunc(claims[moved], func(id string) bool { return !model.Within(e.ID, id) }) {
				claims[moved] = append(claims[moved], e.ID)
				operations = append(operations, change.Operation{Op: change.MoveCode, Element: e.ID, Code: []string{pattern}, To: moved})
			}
		}
	}
	return operations, nil
}

func (m *mender) dropGone(context.Context) (operations []change.Operation, _ error) {
	var removed []string
	for _, e := range m.now.record.Model.Elements() {
		dead := m.died(e)
		if len(dead) == 0 || withinAny(e.ID, removed) {
			continue
		}
		o := change.Operation{Op: change.RemoveCode, Element: e.ID, Code: dead, Why: "no file matches " + text.Some(dead, 3)}
		if m.now.isGone(e) {
			if name := ruleThatNeeds(m.now.record.Rules, append(slices.Clip(removed), e.ID)); name != "" {
				o.Why += "; the element stays, because the rule " + name + " names it"
			} else {
				o.Op, o.Code, removed = change.RemoveElement, nil, append(removed, e.ID)
			}
		}
		operations = append(operations, o)
	}
	return operations, nil
}

func withinAny(id string, ancestors []string) bool {
	return slices.ContainsFunc(ancestors, func(ancestor string) bool { return model.Within(id, ancestor) })
}

// ruleThatNeeds names a rule with a selector that would pick nothing without these elements. Mending drift never edits a rule.
func ruleThatNeeds(rules rule.Set, ids []string) string {
	for _, r := range rules {
		for _, s := range r.Selectors {
			if len(s.Elements) > 0 && !slices.ContainsFunc(s.Elements, func(e *model.Element) bool { return !withinAny(e.ID, ids) }) {
				return r.Name
			}
		}
	}
	return ""
}

func (m *mender) findOwners(ctx context.Context) (operations []change.Operation, _ error) {
	wanted := slices.DeleteFunc(m.now.unowned(), func(file string) bool { return m.earlier != nil && m.earlier.tree.Type(file) != tree.Missing })
	if len(wanted) == 0 {
		return nil, nil
	}
	proposals, err := discover.Propose(ctx, m.p, m.now.record.Model)
	for _, proposal := range proposals {
		files := slices.DeleteFunc(proposal.Files, func(file string) bool { _, ok := slices.BinarySearch(wanted, file); return !ok })
		why := "no element owns " + text.Some(files, 1)
		switch {
		case len(files) == 0:
		case proposal.Element != nil:
			operations = appendElement(operations, proposal.Parent, proposal.Element, why)
		default:
			code := slices.DeleteFunc(proposal.Code, func(pattern string) bool {
				g, err := glob.Compile(pattern)
				return err != nil || !slices.ContainsFunc(files, g.Match)
			})
			for some := range slices.Chunk(code, 100) {
				operations = append(operations, change.Operation{Op: change.AddCode, Element: proposal.Parent, Code: some, Why: why})
			}
		}
	}
	return operations, err
}

func appendElement(operations []change.Operation, parent string, e *model.Element, why string) []change.Operation {
	id := strings.TrimPrefix(parent+"."+e.Key, ".")
	operations = append(operations, change.Operation{
		Op: change.AddElement, Element: id, Kind: string(e.Kind), Name: e.Name, Description: e.Description,
		Technology: e.Technology, Owners: e.Owners, Tags: e.Tags, Code: e.Code, Why: why,
	})
	for _, child := range e.Children {
		operations = appendElement(operations, id, child, "")
	}
	return operations
}

func (m *mender) declareUses(context.Context) (operations []change.Operation, _ error) {
	// Findings come in order of id, so a use is met before those that it covers.
	for _, f := range m.fresh((*survey).undeclaredFindings) {
		if !slices.ContainsFunc(operations, func(o change.Operation) bool { return model.Within(f.Element, o.Element) && model.Within(f.To, o.To) }) {
			operations = append(operations, change.Operation{Op: change.AddUse, Element: f.Element, To: f.To, Why: fmt.Sprintf("%s:%d", f.File, f.Line)})
		}
	}
	for _, f := range m.fresh((*survey).unusedFindings) {
		operations = append(operations, change.Operation{Op: change.RemoveUse, Element: f.Element, To: f.To, Why: "no import is left"})
	}
	return operations, nil
}

// fresh returns the findings about uses that the earlier code did not have, each once.
func (m *mender) fresh(find func(*survey) (Share, []Finding)) []Finding {
	known := map[[2]string]bool{}
	isKnown := func(f Finding) bool {
		was := known[[2]string{f.Element, f.To}]
		known[[2]string{f.Element, f.To}] = true
		return was
	}
	if m.earlier != nil {
		_, old := find(m.earlier)
		for _, f := range old {
			isKnown(f)
		}
	}
	_, findings := find(m.now)
	return slices.DeleteFunc(findings, isKnown)
}

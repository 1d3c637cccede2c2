package drift

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"abumi/internal/domain/architecture/change"
)

// noteDecisions tells each decision what has become of what it names. Whether it still holds is left to a person.
func (m *mender) noteDecisions(ctx context.Context) (operations []change.Operation, _ error) {
	decisions, absences, err := m.now.staleDecisions(ctx, m.p)
	places := map[string]string{} // many decisions name the same path, and following one asks git
	byName := sync.OnceValue(func() map[string][]string { return m.earlier.byName() })
	for i, d := range decisions {
		var settled []string
		if m.earlier != nil && len(absences[i]) > 0 {
			for _, a := range m.earlier.absences(d, byName) {
				settled = append(settled, a.name)
			}
		}
		for _, a := range absences[i] {
			if slices.Contains(settled, a.name) {
				continue
			}
			settled = append(settled, a.name)
			if _, asked := places[a.name]; !asked && a.code {
				places[a.name] = m.tracker.follow(ctx, a.name)
			}
			o := change.Operation{Op: change.NoteDecision, Decision: d.Ref, Name: a.name, To: places[a.name], Why: fmt.Sprintf("line %d", a.line)}
			// One that cannot be added to stays a finding, and must not hold up the rest.
			if m.canNote(o) {
				operations = append(operations, o)
			}
		}
	}
	return operations, err
}

func (m *mender) canNote(o change.Operation) bool {
	log := m.now.record.Decisions
	d, err := log.Find(o.Decision)
	if err == nil {
		_, err = log.Note(d, o.Name, o.To, m.p.Now())
	}
	return err == nil
}

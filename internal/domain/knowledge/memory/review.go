package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"abumi/internal/base/lists"
	"abumi/internal/domain/project"
)

// Reason is why a memory waits for a person.
type Reason string

// The reasons, the most pressing first.
const (
	Usurping   Reason = "replaced-verified"
	Drifted    Reason = "verify"
	Doubted    Reason = "doubted"
	Ignored    Reason = "ignored"
	Promotable Reason = "promotable"
	Stale      Reason = "stale"
)

func reasonsInOrder() []Reason {
	return []Reason{Usurping, Drifted, Doubted, Ignored, Promotable, Stale}
}

// staleBelow is the freshness after four half-lives: half a year.
const staleBelow = 1.0 / 16

func (r Reason) advice() string {
	switch r {
	case Usurping:
		return "an agent put it in the place of a verified memory: confirm it, or retire it and restore the old one"
	case Drifted:
		return "its subject has changed: confirm, edit or retire it"
	case Doubted:
		return "it has a doubt without an answer: answer that, or retire it"
	case Ignored:
		return fmt.Sprintf("%d sessions were shown it and none cited it: retire it, or confirm it to lift it again", ignoredAfter)
	case Promotable:
		return "its grounds are complete: verify it if they hold"
	default:
		return "nobody has confirmed or cited it for half a year: confirm or retire it"
	}
}

// Waiting is a memory in the review queue.
type Waiting struct {
	Memory  Memory   `json:"memory"`
	Reasons []Reason `json:"reasons"`
}

// Queue is the memories that wait for a person, the most pressing first.
type Queue struct {
	Caution  string    `json:"caution"`
	Memories []Waiting `json:"memories"`
	Total    int       `json:"total"`
}

// Review returns up to limit memories of the review queue, or 50 for 0.
func Review(ctx context.Context, p *project.Project, limit int) (Queue, error) {
	s, err := open(ctx, p)
	if err != nil {
		return Queue{}, err
	}
	v := s.reader()
	queue, err := gather(ctx, s, func(r *row) (*Waiting, bool) {
		if w := v.waiting(ctx, r); len(w.Reasons) > 0 {
			return new(w), true
		}
		return nil, false
	})
	slices.SortStableFunc(queue, func(a, b *Waiting) int {
		return cmp.Compare(slices.Index(reasonsInOrder(), a.Reasons[0]), slices.Index(reasonsInOrder(), b.Reasons[0]))
	})
	q := Queue{Caution: NotBinding, Total: len(queue)}
	for _, w := range lists.First(queue, cmp.Or(max(limit, 0), 50)) {
		q.Memories = append(q.Memories, *w)
	}
	return q, err
}

// waiting gives no reasons for a memory that needs nobody. An outcome is history,
// so neither age nor later change makes it need a person.
func (v *reader) waiting(ctx context.Context, r *row) Waiting {
	if r.State != Active {
		return Waiting{}
	}
	w := Waiting{Memory: v.plain([]*row{r})[0]}
	if r.Kind != Outcome {
		w.Memory = v.read(ctx, r)
	}
	holds := map[Reason]bool{
		Usurping:   r.Usurps,
		Drifted:    w.Memory.Verify != "",
		Doubted:    len(r.Grounds.open()) > 0,
		Ignored:    r.Ignored,
		Promotable: r.Verified == nil && len(r.Grounds.Missing()) == 0,
		Stale:      r.Kind != Outcome && w.Memory.Freshness < staleBelow,
	}
	w.Reasons = slices.DeleteFunc(reasonsInOrder(), func(reason Reason) bool { return !holds[reason] })
	return w
}

package memory

import (
	"cmp"
	"math"
	"slices"
	"time"

	"abumi/internal/base/lists"
)

// Relevance decides. The weights only order memories that are about as relevant.
const (
	staleWeight   = 0.85 // of a memory with no freshness left
	trustedWeight = 1.05
	doubtedWeight = 0.75 // [VERIFY]
	ignoredWeight = 0.5
	viaWeight     = 0.6  // of a neighbour, against the match that brought it
	equalWithin   = 0.05 // relevances that differ by a smaller share count as equal
)

func (k Kind) weight() float64 {
	switch k {
	case Pitfall:
		return 1.1
	case Convention, Decision:
		return 1.04
	case Outcome:
		return 0.96
	default:
		return 1
	}
}

// candidate is a memory on its way to a reader.
type candidate struct {
	*entry
	relevance, score float64
	loose            bool
}

func weigh(e *entry, relevance float64, now time.Time) candidate {
	fresh := freshness(now.Sub(time.UnixMilli(e.touched)))
	score := relevance * e.kind.weight() * (staleWeight + (1-staleWeight)*fresh)
	if e.ignored {
		score *= ignoredWeight
	}
	if e.trusted {
		score *= trustedWeight
	}
	return candidate{entry: e, relevance: relevance, score: score}
}

func better(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.touched, a.touched), cmp.Compare(a.id, b.id))
}

// podium keeps the best few of any number of candidates. Pitfalls have places
// of their own, since [order] may lift one over any number of notes.
type podium struct {
	size             int
	pitfalls, others []candidate
}

func (p *podium) offer(c candidate) {
	best := &p.others
	if c.kind == Pitfall {
		best = &p.pitfalls
	}
	if len(*best) == p.size {
		if last := (*best)[p.size-1]; c.score < last.score || better(c, last) > 0 {
			return
		}
		*best = (*best)[:p.size-1]
	}
	i, _ := slices.BinarySearchFunc(*best, c, better)
	*best = slices.Insert(*best, i, c)
}

func (p *podium) best() []candidate {
	all := slices.Concat(p.pitfalls, p.others)
	order(all)
	return lists.First(all, p.size)
}

// order sorts the candidates, and lifts each pitfall over the notes that are as relevant as it is, whatever its age or marks.
func order(candidates []candidate) {
	slices.SortFunc(candidates, better)
	for i, c := range candidates {
		if c.kind != Pitfall {
			continue
		}
		first := slices.IndexFunc(candidates[:i], func(note candidate) bool {
			return note.kind == Note && math.Abs(note.relevance-c.relevance) <= equalWithin*note.relevance
		})
		if first >= 0 {
			c.score = candidates[first].score
			copy(candidates[first+1:i+1], candidates[first:i])
			candidates[first] = c
		}
	}
}

func rounded(x float64) float64 { return math.Round(x*1000) / 1000 }

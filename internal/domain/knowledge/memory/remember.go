package memory

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"abumi/internal/adapter/store"
	"abumi/internal/adapter/trace"
	"abumi/internal/base/lists"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/receipt"
	"abumi/internal/domain/project/search"
)

// Remembered is what became of a draft.
type Remembered struct {
	Memory       Memory   `json:"memory"`
	Deduplicated bool     `json:"deduplicated"` // the fact was known, and has been confirmed
	SimilarTo    []Memory `json:"similarTo"`
}

// Remember stores a memory, or confirms the one that already says the same.
//
// Inside the caller's Write it does only that: it looks for no similar memories,
// and the text is embedded when it is next searched.
func Remember(ctx context.Context, p *project.Project, d Draft) (kept Remembered, err error) {
	ctx, span := trace.Start(ctx, trace.Keeping, "write memory", d.Elements)
	defer func() { span.End(kept.Memory.ID, err) }()
	server, err := p.Server(ctx)
	switch {
	case err != nil:
		return Remembered{}, err
	case server == nil:
		return remember(ctx, p, d)
	case d.Supersedes != "":
		old, err := fetch(ctx, server, d.Supersedes)
		if err != nil {
			return Remembered{}, err
		}
		d = shelf{p: p}.reader().succeeding(d, old)
	}
	return Keeping.Send(ctx, d.actor().on(server), d.Survey(ctx, p))
}

func remember(ctx context.Context, p *project.Project, d Draft) (Remembered, error) {
	s, err := open(ctx, p)
	if err != nil {
		return Remembered{}, err
	}
	if d.Supersedes != "" {
		old, err := s.find(ctx, d.Supersedes)
		if err != nil {
			return Remembered{}, err
		}
		d = s.reader().succeeding(d, old)
	}
	r, err := s.newRow(ctx, d)
	if err != nil {
		return Remembered{}, err
	}
	if store.Writing(ctx) {
		stored, err := s.put(ctx, r, d)
		if err != nil {
			return Remembered{}, err
		}
		return Remembered{Memory: s.plain([]*row{stored})[0], Deduplicated: stored != r}, nil
	}

	var (
		embedding sync.WaitGroup
		meaning   meaning
	)
	embedding.Go(func() { meaning = s.meaningOf(ctx, r) })
	x, err := s.index(ctx)
	if embedding.Wait(); err != nil {
		return Remembered{}, err
	}
	stored, err := receipt.Once(ctx, s.db, func(ctx context.Context) (*row, error) {
		stored, err := s.put(ctx, r, d)
		if err != nil || stored != r {
			return stored, err
		}
		return r, s.saveMeaning(ctx, r, meaning)
	})
	if err != nil {
		return Remembered{}, err
	}
	result := Remembered{Memory: s.plain([]*row{stored})[0], Deduplicated: stored.Confirmations > 0}
	if result.SimilarTo, err = s.similar(ctx, x, stored, meaning); err != nil {
		return Remembered{}, err
	}
	return result, s.connect(ctx, &result.Memory, stored)
}

// put stores r or confirms its double, and returns whichever now stands. It runs inside a Write.
func (s shelf) put(ctx context.Context, r *row, d Draft) (*row, error) {
	doubles, err := s.byKey(ctx, s.statementKey(r), 100)
	if err != nil {
		return nil, err
	}
	var event *Event
	if i := slices.IndexFunc(doubles, func(old *row) bool { return r.restates(old, d.Kind == "") }); i >= 0 {
		if err := s.restate(ctx, doubles[i], r); err != nil {
			return nil, err
		}
		r, event = doubles[i], s.event(d.actor(), "said again")
	}
	if d.Supersedes != "" {
		if err := s.supersede(ctx, r, d.Supersedes, d.actor()); err != nil {
			return nil, err
		}
	}
	return r, s.save(ctx, r, event)
}

// restate confirms old, and gives it what the new telling adds.
func (s shelf) restate(ctx context.Context, old, again *row) error {
	old.Confirmed = s.now()
	old.Confirmations++
	if len(old.Files) == 0 {
		old.Files = again.Files
	}
	// A guest has just looked at its own tree, which shows all that is needed unless a verification is at stake.
	seen := &Sighting{Anchor: again.Anchor, Elements: old.Elements}
	if !s.p.Elsewhere() || old.Verified != nil || !slices.Equal(old.Files, again.Files) {
		seen = s.reader().sight(ctx, old)
	}
	old.repin(seen, Actor{Person: again.ByPerson})
	before := old.passage()
	if again.ByPerson || !old.ByPerson && old.Verified == nil {
		old.Title = cmp.Or(old.Title, again.Title)
	} else if old.Title == "" && again.Title != "" { // an agent's words may not be shown as a person's
		old.answerTo(s.name(again.Title))
	}
	old.Keywords = lists.AppendNew(old.Keywords, again.Keywords...)
	old.Keywords = lists.First(old.Keywords, maxKeywords)
	if old.passage() != before {
		old.Revision++
	}
	doubted, err := old.Grounds.add(again.Grounds)
	if doubted {
		old.Verified = nil
	}
	return err
}

// supersede takes the memory that ref names out of search, in favour of r, which inherits its links.
func (s shelf) supersede(ctx context.Context, r *row, ref string, by Actor) error {
	old, err := s.find(ctx, ref)
	if err != nil {
		return err
	}
	if old.ID == r.ID || old.SupersededBy == r.ID { // the call is a repeat
		return nil
	}
	if err := old.mustBeActive(); err != nil {
		return err
	}
	r.Supersedes = append(r.Supersedes, old.ID)
	r.answerTo(s.names(old)...)
	r.Usurps = r.Usurps || (old.Verified != nil || old.Usurps) && !by.Person
	old.State, old.SupersededBy = Superseded, r.ID
	return s.save(ctx, old, s.event(by, "superseded by "+r.ID))
}

// similar returns the memories that have r's title or say much the same, so that the writer can supersede one.
func (s shelf) similar(ctx context.Context, x *index, r *row, m meaning) ([]Memory, error) {
	const most = 3
	var ids []string
	if r.Title != "" {
		namesakes, err := s.byKey(ctx, s.titleKey(byTitle, r.Title), most+1)
		if err != nil {
			return nil, err
		}
		ids = IDs(s.plain(namesakes))
	}
	ids = lists.AppendNew(ids, x.similar(search.Document{Words: r.words(), Vector: m.vector}, most+2)...)
	rows, err := s.byIDs(ctx, ids...)
	rows = slices.DeleteFunc(rows, func(other *row) bool { return other.ID == r.ID || other.State != Active })
	return s.plain(lists.First(rows, most)), err
}

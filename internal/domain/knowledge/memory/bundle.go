package memory

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/lists"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// Bundle is a whole memory on its way to another store.
type Bundle struct {
	Anchored
	History []Event `json:"history"`
	// Names are the ids and titles that it has taken over. Each store keeps them under a hash of its own.
	Names []string `json:"names,omitempty"`
}

// Bundles calls each for every memory of the local store but the erased.
func Bundles(ctx context.Context, p *project.Project, each func(Bundle) error) error {
	s, err := open(ctx, p)
	if err != nil {
		return err
	}
	var failed error
	err = s.each(ctx, pageSize, Filter{All: true}, func(r *row) bool {
		if r.State == Erased {
			return true
		}
		b := Bundle{Anchored: Anchored{r.Memory, r.Anchor}}
		if b.History, failed = s.history(ctx, r); failed == nil {
			b.Names, failed = s.pastNames(ctx, r)
		}
		if failed == nil {
			failed = each(b)
		}
		return failed == nil
	})
	return cmp.Or(err, failed)
}

const mostNames = 100

// pastNames finds the words behind r's aliases, in its history and in the memories that it superseded.
func (s shelf) pastNames(ctx context.Context, r *row) ([]string, error) {
	var names []string
	for line := []*row{r}; len(line) > 0 && len(r.Aliases) > 0 && len(names) < mostNames; line = line[1:] {
		history, err := s.history(ctx, line[0])
		if err != nil {
			return nil, err
		}
		for _, e := range history {
			names = lists.AppendNew(names, e.Title)
		}
		older, err := s.byIDs(ctx, slices.DeleteFunc(slices.Clone(line[0].Supersedes), func(id string) bool { return slices.Contains(names, id) })...)
		if err != nil {
			return nil, err
		}
		for _, old := range older {
			names, line = lists.AppendNew(names, old.ID, old.Title), append(line, old)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(r.Aliases, s.name(name)) }), nil
}

// Unpack stores a memory from another store with its id, dates, authors and history, and reports
// whether it was new. It changes none that is here. Unless a person brings it, nothing in it is a person's word.
func Unpack(ctx context.Context, p *project.Project, b Bundle, by Actor) (added bool, err error) {
	s, err := open(ctx, p)
	if err != nil {
		return false, err
	}
	r, err := s.unpacked(b, by)
	if err != nil {
		return false, err
	}
	err = s.db.Write(ctx, func(ctx context.Context) error {
		if known, err := s.has(ctx, r); known || err != nil {
			return err
		}
		for _, e := range b.History[max(len(b.History)-mostEvents, 0):] {
			e = Event{At: s.bygone(e.At), By: label(e.By), Action: label(e.Action), Title: text.Clip(cleanLine(e.Title), maxTitle), Content: text.Clip(clean(e.Content), MaxContent)}
			if err := s.save(ctx, r, &e); err != nil {
				return err
			}
		}
		added = true
		return s.save(ctx, r, s.event(by, "uploaded"))
	})
	return added, err
}

const mostEvents = 100

// has reports whether r's id is taken, in any project, or another memory here says the same.
func (s shelf) has(ctx context.Context, r *row) (bool, error) {
	taken, err := store.Collect(ctx, s.db.Store, store.Column[string], `SELECT id FROM memories WHERE id = $1`, r.ID)
	if err != nil || len(taken) > 0 || r.State != Active {
		return len(taken) > 0, err
	}
	doubles, err := s.byKey(ctx, s.statementKey(r), 100)
	return slices.ContainsFunc(doubles, func(old *row) bool { return r.restates(old, false) }), err
}

// unpacked holds what came from another machine to the limits of what is written here.
func (s shelf) unpacked(b Bundle, by Actor) (*row, error) {
	m := b.Memory
	if !store.IsID(idPrefix, m.ID) || !slices.Contains([]State{Active, Superseded, Retired}, m.State) {
		return nil, fault.Invalid.Errorf("%s is not the id and state of a memory: use the server's version of abumi", text.Quote(label(m.ID+" "+string(m.State))))
	}
	r := &row{Revision: 1, Anchor: b.Anchor, Memory: Memory{
		ID: m.ID, State: m.State, Author: label(m.Author), Session: label(m.Session), Branch: label(m.Branch), Commit: label(m.Commit),
		Created: s.bygone(m.Created), Confirmed: s.bygone(m.Confirmed), Cited: s.bygone(m.Cited), SupersededBy: label(m.SupersededBy),
		Confirmations: max(m.Confirmations, 0), Citations: max(m.Citations, 0), Ignored: m.Ignored,
	}}
	for _, id := range lists.First(m.Supersedes, mostNames) {
		r.Supersedes = append(r.Supersedes, label(id))
	}
	for _, name := range lists.First(b.Names, mostNames) {
		r.answerTo(s.name(name))
	}
	_, err := r.Grounds.add(m.Grounds)
	if by.Person {
		r.ByPerson, r.EditedBy = m.ByPerson, label(m.EditedBy)
		if m.Verified != nil && len(r.Grounds.Missing()) == 0 {
			r.Verified = &Stamp{By: label(m.Verified.By), At: s.bygone(m.Verified.At)}
		}
	} else {
		r.Author = s.p.Signed(strings.TrimSpace(r.Author))
	}
	draft := Draft{Kind: m.Kind, Title: m.Title, Content: m.Content, Keywords: m.Keywords, Elements: m.Elements, Files: m.Files}
	return r, cmp.Or(err, r.fill(draft), (&Sighting{Anchor: b.Anchor}).check())
}

func label(s string) string { return text.Clip(cleanLine(s), maxKeyword) }

// bygone keeps a time from the future from making a memory fresh for good.
func (s shelf) bygone(t time.Time) time.Time {
	if t.After(s.now()) {
		return s.now()
	}
	return t.UTC()
}

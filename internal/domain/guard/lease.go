package guard

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/domain/memory"
	"abumi/internal/domain/session"
)

// elementsOf returns the ids of the elements that own the files, each once.
func (s *site) elementsOf(files []string) []string {
	var ids []string
	for _, file := range files {
		if e := s.rec.Model.OwnerOf(file); e != nil && !slices.Contains(ids, e.ID) && !s.rec.Tree.Ignored(file) {
			ids = append(ids, e.ID)
		}
	}
	return ids
}

// others returns the leases of other agents on the elements themselves or around them.
// A lease on something inside an element does not cover the element's own files.
func (s *site) others(ctx context.Context, elements []string) []session.Conflict {
	if s.storeDown || len(elements) == 0 {
		return nil
	}
	conflicts, err := session.Conflicts(ctx, s.p, elements, session.Self{Client: s.key})
	s.stored(err)
	return slices.DeleteFunc(conflicts, func(c session.Conflict) bool {
		return !slices.ContainsFunc(elements, func(e string) bool { return model.Within(e, c.Element) })
	})
}

func (c *change) respectLeases(ctx context.Context) {
	files := slices.Sorted(maps.Keys(c.files))
	for _, conflict := range c.others(ctx, c.elementsOf(files)) {
		if !conflict.Exclusive {
			continue
		}
		i := slices.IndexFunc(files, func(file string) bool {
			e := c.rec.Model.OwnerOf(file)
			return e != nil && model.Within(e.ID, conflict.Element)
		})
		c.refuse(ctx, leaseRule, files[i], "this write to "+text.Line(files[i])+" was refused: "+conflict.String()+". Do not go round the lease: tell the user.")
	}
}

// enter counts a write for the agent's session, and opens one if it has none.
func (s *site) enter(ctx context.Context, files []string) {
	files = slices.DeleteFunc(slices.Clone(files), s.rec.Tree.Ignored)
	if s.storeDown || len(files) == 0 {
		return
	}
	elements := s.elementsOf(files)
	db, err := s.p.Store(ctx)
	if err == nil {
		err = db.Write(ctx, func(ctx context.Context) (err error) {
			if s.session, err = session.TouchClient(ctx, s.p, s.key, files, elements); s.session != "" || err != nil {
				return err
			}
			if s.session, err = s.openSession(ctx, files[0]); err != nil {
				return err
			}
			return session.Touch(ctx, s.p, s.session, files, elements)
		})
	}
	if !s.stored(err) {
		return
	}
	for _, e := range elements {
		if !slices.Contains(s.memo.Entered, e) {
			s.memo.Entered, s.memo.Entering = append(s.memo.Entered, e), append(s.memo.Entering, e)
		}
	}
}

// openSession starts a session for an agent that has none.
func (s *site) openSession(ctx context.Context, file string) (string, error) {
	task := "Editing " + text.Clip(file, 200)
	if db, err := s.p.Store(ctx); err == nil && s.talk.Task != nil {
		_ = db.Unseal(s.talk.Task, &task) // sealed under an earlier store, it leaves the plain task
	}
	opened, _, err := session.Start(ctx, s.p, session.Request{
		Agent: s.event.Client, Task: task, Implicit: true, Client: s.key, Connection: session.ClientConnection(s.p),
	})
	return opened.ID, err
}

// introduce tells the agent, for each element that it has just entered, who else is there and what has gone wrong before.
func (s *site) introduce(ctx context.Context) {
	const mostPitfalls = 5
	if s.storeDown {
		return
	}
	entering := s.memo.Entering
	var pitfalls []memory.Memory
	for _, e := range entering {
		known, err := memory.Pitfalls(ctx, s.p, e)
		if !s.stored(err) {
			return
		}
		for _, m := range known {
			if len(pitfalls) < mostPitfalls && !slices.Contains(s.memo.Told, m.ID) {
				pitfalls, s.memo.Told = append(pitfalls, m), append(s.memo.Told, m.ID)
			}
		}
	}
	s.memo.Entering = nil
	others := s.others(ctx, entering)
	if len(pitfalls)+len(others) == 0 {
		return
	}
	var page text.Page
	page.Paragraph("you are now writing in " + text.Some(entering, 5) + ". " + memory.Caution)
	page.List("Also at work here", text.Strings(others[:min(len(others), 5)]))
	var lines []string
	for _, m := range pitfalls {
		lines = append(lines, m.Line(400))
	}
	page.List("Known pitfalls (not binding)", lines)
	s.say(&s.context, strings.TrimSpace(page.String()))
}

const startTool = "start_work_session"

// announce lets the session that the agent is about to start know whose it is.
func (s *site) announce() {
	if call := s.event.MCP; call != nil && call.Tool == startTool {
		if err := session.Announce(s.p, call.Args.String("task"), s.key); err != nil {
			s.Fault(err)
		}
	}
}

// tie takes the session that the agent has started for its own. It takes over from one that the guard opened.
func (s *site) tie(ctx context.Context) {
	call := s.event.MCP
	if call == nil || call.Tool != startTool {
		return
	}
	id := call.Structured.String("sessionId")
	if id == "" {
		// The result names the agent's own session before any other.
		id = regexp.MustCompile(`\bs_[a-z2-7]{12}\b`).FindString(call.Text)
	}
	if id != "" {
		s.stored(session.Tie(ctx, s.p, id, s.key))
	}
}

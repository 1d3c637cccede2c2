package guard

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/record"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/session"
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

// respectLeases refuses a write under another's exclusive lease. In the same visit it counts
// a write that nothing else can stop any more, so that a team server is asked once.
func (c *change) respectLeases(ctx context.Context) {
	files := c.watched(slices.Sorted(maps.Keys(c.files)))
	v := Visit{Elements: c.elementsOf(files), Respect: c.level != record.BlockOff}
	if c.countsEarly && !c.denied() && len(c.sites) == 1 {
		v.Files = files
	}
	seen, ok := c.visit(ctx, v)
	if !ok {
		c.respectClosures(ctx, files)
	}
	for _, conflict := range seen.Others {
		if file := c.firstWithin(files, conflict.Element); conflict.Exclusive && file != "" {
			c.refuse(ctx, leaseRule, file, "this write to "+text.Line(file)+" was refused: "+conflict.String()+". Do not go round the lease: tell the user.")
		}
	}
	c.counted = seen.Session != ""
}

func (s *site) watched(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), s.rec.Tree.Ignored)
}

// enter counts a write for the agent's session, and opens one if it has none.
func (s *site) enter(ctx context.Context, files []string) {
	if s.counted {
		return
	}
	files = s.watched(files)
	if _, ok := s.visit(ctx, Visit{Elements: s.elementsOf(files), Files: files}); !ok {
		s.postpone(files)
	}
}

// visit asks the shared state, with whatever else waits to be sent or asked, and notes the answer.
func (s *site) visit(ctx context.Context, v Visit) (_ Seen, ok bool) {
	if len(v.Elements)+len(v.Files)+len(v.Entering) == 0 || s.storeDown {
		return Seen{}, !s.storeDown
	}
	v.Client, v.Alerts = s.key, s.alerts
	entered := s.prepareWrite(ctx, &v)
	seen, err := Visiting.Run(ctx, s.p, v)
	if err == nil && len(v.Files) > 0 && v.Opening == nil && seen.Session == "" && !v.stopped(seen) { // its session has ended
		v.Opening = s.opening(ctx, v.Files[0])
		seen, err = Visiting.Run(ctx, s.p, v)
	}
	if !s.stored(ctx, err) {
		return Seen{}, false
	}
	s.alerts = nil
	if s.heard(seen); !v.stopped(seen) {
		s.seen, s.seenFor = seen, v.Entering
	}
	if seen.Session != "" {
		s.session, s.memo.Uncounted = seen.Session, nil
		s.memo.Entered, s.memo.Entering = append(s.memo.Entered, entered...), append(s.memo.Entering, entered...)
	}
	return seen, true
}

// prepareWrite completes a visit that counts a write, and returns the elements that are new to the agent.
func (s *site) prepareWrite(ctx context.Context, v *Visit) (entered []string) {
	if len(v.Files) == 0 {
		return nil
	}
	entered = slices.DeleteFunc(slices.Clone(v.Elements), func(e string) bool { return slices.Contains(s.memo.Entered, e) })
	if !s.event.DropsContext {
		v.Entering = slices.Concat(s.memo.Entering, entered)
	}
	if len(s.memo.Entered) == 0 {
		v.Opening = s.opening(ctx, v.Files[0])
	}
	v.Files = slices.Concat(v.Files, s.memo.Uncounted)
	return entered
}

func (s *site) opening(ctx context.Context, file string) *Opening {
	o := &Opening{Agent: s.event.Client, Task: "Editing " + text.Clip(file, 200), Connection: session.ClientConnection(s.p)}
	if s.talk.Task != nil {
		if db, err := s.p.Store(ctx); err == nil {
			_ = db.Unseal(s.talk.Task, &o.Task) // sealed under an earlier store, it leaves the plain task
		}
	}
	return o
}

// introduce tells the agent, for each element that it has just entered, who else is there and what has gone wrong before.
func (s *site) introduce(ctx context.Context) {
	const most = 5
	entering := s.memo.Entering
	if !slices.Equal(entering, s.seenFor) {
		if _, ok := s.visit(ctx, Visit{Entering: entering}); !ok {
			return
		}
	}
	var pitfalls []memory.Brief
	for _, m := range s.seen.Pitfalls {
		if len(pitfalls) < most && !slices.Contains(s.memo.Told, m.ID) {
			pitfalls, s.memo.Told = append(pitfalls, m), append(s.memo.Told, m.ID)
		}
	}
	s.memo.Entering = nil
	others := covering(s.seen.Others, entering)
	if len(pitfalls)+len(others) == 0 {
		return
	}
	var page text.Page
	page.Paragraph("you are now writing in " + text.Some(entering, most) + ". " + memory.Caution)
	page.List("Also at work here", text.Strings(others[:min(len(others), most)]))
	page.List("Known pitfalls (not binding)", memory.Lines(pitfalls, pitfallLength))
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
		_, err := Tying.Run(ctx, s.p, Tie{id, s.key})
		s.stored(ctx, err)
	}
}

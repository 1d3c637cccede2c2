package work

import (
	"context"
	"slices"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/base/secret"
	"abumi/internal/base/text"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
)

// Account is what an agent says of its finished work.
type Account struct {
	SessionID           string   `json:"sessionId"`
	Summary             string   `json:"summary" jsonschema:"What changed and why, for the next agent who works here."`
	Decisions           []string `json:"decisions,omitempty" jsonschema:"Each choice that you made, with its reason. Each becomes a memory of its own."`
	FollowUps           []string `json:"followUps,omitempty" jsonschema:"What is left to do."`
	UsedMemories        []string `json:"usedMemories,omitempty" jsonschema:"The ids or titles of the memories that you relied on."`
	CreateChangeRequest bool     `json:"createChangeRequest,omitempty" jsonschema:"Draft the edits that bring the record in line with your work, for a person to approve."`
}

// Finished is what a session left behind.
type Finished struct {
	SessionID string           `json:"sessionId"`
	Status    session.Status   `json:"status" enum:"finished,cancelled,expired,released,denied"`
	Memories  []memory.Excerpt `json:"memories"`
	Request   *change.Request  `json:"changeRequest,omitempty" jsonschema:"If one was asked for, and there was something to change."`
	Notices   []string         `json:"notices,omitempty"`
}

// shownLength is how much of each memory a finish repeats: enough for its author to tell them apart.
const shownLength = 120

// mostItems is the most decisions, and the most follow-ups, that one session may leave.
const mostItems = 50

// Finish ends a session and keeps its account as memory, with its change request, all or nothing. A second call returns what the first one did.
func Finish(ctx context.Context, p *project.Project, account Account) (Finished, error) {
	if err := account.clean(); err != nil {
		return Finished{}, err
	}
	past, err := lookBack(ctx, p, account.question())
	if err != nil {
		return Finished{}, err
	}
	c := account.survey(ctx, p, &past)
	return c.finish(ctx, p, &past)
}

// Closing is an account, with what the session's worktree shows of the work.
type Closing struct {
	Account   Account          `json:"account"`
	Outcome   *memory.Sighting `json:"outcome,omitempty"`
	Decisions *memory.Sighting `json:"decisions,omitempty"`
	Change    *change.Draft    `json:"change,omitempty"`
	Notice    string           `json:"notice,omitempty"` // on what could not be drafted
}

// survey does all the reading of code, which must stay out of the transaction and on the code's machine.
func (a *Account) survey(ctx context.Context, p *project.Project, past *Past) Closing {
	c := Closing{Account: *a}
	if past.Session.Report != nil {
		return c
	}
	drafts := c.drafts(p, past)
	if c.Outcome = drafts[0].Survey(ctx, p).Seen; len(drafts) > 1 {
		c.Decisions = memory.Draft{Elements: past.Session.Elements}.Survey(ctx, p).Seen
	}
	if a.CreateChangeRequest {
		c.Change, c.Notice = a.draftChange(ctx, p, past)
	}
	return c
}

func (c *Closing) finish(ctx context.Context, p *project.Project, past *Past) (Finished, error) {
	drafts, submit := c.drafts(p, past), c.prepareChange(ctx, p, &past.Session)
	notices := []string{"This session had been finished already, and nothing was added."}
	s, err := session.Finish(ctx, p, past.Session.ID, func(ctx context.Context, s *session.Session) (session.Report, error) {
		report := session.Report{Summary: c.Account.Summary, FollowUps: c.Account.FollowUps}
		for _, draft := range drafts {
			kept, err := memory.Remember(ctx, p, draft)
			if err != nil {
				return report, err
			}
			if !slices.Contains(report.Memories, kept.Memory.ID) {
				report.Memories = append(report.Memories, kept.Memory.ID)
			}
		}
		proposed, err := submit(ctx)
		if err != nil {
			return report, err
		}
		if notices = proposed.Notices; proposed.Request != nil {
			report.ChangeRequest = proposed.Request.ID
		}
		unknown, err := memory.Cite(ctx, p, s.ID, c.Account.UsedMemories)
		if len(unknown) > 0 {
			notices = append(notices, "These name no one memory: "+text.Quote(secret.Redact(text.Clip(text.Some(unknown, 5), 1000)))+".")
		}
		return report, err
	})
	if err != nil {
		return Finished{}, err
	}
	finished := Finished{SessionID: s.ID, Status: s.Status, Notices: notices}
	if id := s.Report.ChangeRequest; id != "" {
		request, err := change.Get(ctx, p, id)
		if err != nil {
			return Finished{}, err
		}
		finished.Request = &request
	}
	kept, err := memory.ByID(ctx, p, s.Report.Memories)
	finished.Memories = memory.Excerpts(kept, shownLength)
	return finished, err
}

func (a *Account) clean() (err error) {
	blank := func(s string) bool { return strings.TrimSpace(s) == "" }
	a.Decisions, a.FollowUps = slices.DeleteFunc(a.Decisions, blank), slices.DeleteFunc(a.FollowUps, blank)
	if len(a.Decisions) > mostItems || len(a.FollowUps) > mostItems {
		return fault.Invalid.Errorf("a session leaves at most %d decisions and %d follow-ups: keep those that matter", mostItems, mostItems)
	}
	for name, items := range map[string][]string{"decision": a.Decisions, "follow-up": a.FollowUps} {
		for i := range items {
			if items[i], err = session.Clean(name, items[i]); err != nil {
				return err
			}
		}
	}
	a.Summary, err = session.Clean("summary", a.Summary)
	return err
}

// drafts returns the outcome and then each decision, pinned to the session's elements.
func (c *Closing) drafts(p *project.Project, past *Past) []memory.Draft {
	s, a := &past.Session, &c.Account
	draft := memory.Draft{Kind: memory.Decision, Elements: s.Elements, Session: s.ID, Author: p.Signed(s.Agent), Seen: c.Decisions}
	outcome := draft
	outcome.Kind, outcome.Content, outcome.Files, outcome.Base, outcome.Seen = memory.Outcome, a.Summary, past.Files, s.Commit, c.Outcome
	if len(a.FollowUps) > 0 {
		outcome.Content += "\n\nLeft to do:\n- " + strings.Join(a.FollowUps, "\n- ")
	}
	drafts := []memory.Draft{outcome}
	for _, decision := range a.Decisions {
		draft.Content = decision
		drafts = append(drafts, draft)
	}
	return drafts
}

// Markdown words what was kept.
func (f Finished) Markdown() string {
	var page text.Page
	if f.Status == session.Finished {
		page.Paragraph("Session " + f.SessionID + " is finished and its leases are released.")
	} else {
		page.Paragraph("Session " + f.SessionID + " had already ended (" + string(f.Status) + "). Its summary is kept.")
	}
	page.List("Kept as memory", memory.Lines(f.Memories, shownLength))
	repeated := f.Request != nil && f.Request.Session != f.SessionID
	page.Append(change.Proposed{Request: f.Request, Repeated: repeated, Notices: f.Notices}.Markdown())
	return page.String()
}

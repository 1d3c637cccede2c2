package guard

import (
	"context"
	"slices"
	"time"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
)

// contact is what a conversation remembers of the shared state, for when it cannot be reached.
type contact struct {
	Trouble   string            `json:"trouble,omitempty"`   // what the user was last told is wrong with the team server
	Closed    []session.Closure `json:"closed,omitempty"`    // as last heard
	Heard     time.Time         `json:"heard,omitzero"`      // when that was, by this machine's clock
	Uncounted []string          `json:"uncounted,omitempty"` // files written meanwhile
}

// stored reports whether a use of the shared state went well. After one that did not, this event leaves it alone.
func (s *site) stored(ctx context.Context, err error) bool {
	if err != nil && !s.storeDown {
		s.storeDown = true
		notice := "the rules are still checked, but leases and memory are not: " + err.Error()
		if isAlone(ctx, s.p) {
			s.say(&s.notices, notice)
		} else {
			s.tellOnce(string(fault.KindOf(err)), notice)
		}
	}
	return err == nil
}

// isAlone reports whether the shared state is in the local store.
func isAlone(ctx context.Context, p *project.Project) bool {
	server, err := p.Server(ctx)
	return server == nil && err == nil
}

// tellOnce tells the user of a trouble, unless it is the one that still stands.
func (s *site) tellOnce(trouble, notice string) {
	if s.memo.Trouble != trouble {
		s.memo.Trouble = trouble
		s.say(&s.notices, notice)
	}
}

// tellIfApart tells a teammate who has not logged in.
func (s *site) tellIfApart(ctx context.Context) {
	if s.p.Apart(ctx) {
		s.tellOnce(apart, project.ApartNotice)
	}
}

const apart = "apart"

// heard notes that the shared state has answered.
func (s *site) heard(seen Seen) {
	if s.memo.Closed, s.memo.Heard = seen.Closed, (time.Time{}); len(seen.Closed) > 0 {
		s.memo.Heard = s.p.Now()
	}
	if s.memo.Trouble != "" && s.memo.Trouble != apart {
		s.tellOnce("", "the team server answers again, so leases and memory are back.")
	}
}

// respectClosures refuses a write under an exclusive lease that was last heard of, until that lease would have run out.
func (c *change) respectClosures(ctx context.Context, files []string) {
	for _, closure := range c.memo.Closed {
		left := time.Duration(closure.Seconds)*time.Second - c.p.Now().Sub(c.memo.Heard)
		if file := c.firstWithin(files, closure.Element); file != "" && left > 0 {
			c.refuse(ctx, leaseRule, file, "this write to "+text.Line(file)+" was refused: the team server cannot be asked, and when it last answered another agent held "+
				text.Line(closure.Element)+" exclusively. That lease stands for "+text.Count(int(left.Minutes())+1, "more minute")+". Do not go round it: tell the user.")
		}
	}
}

// firstWithin returns the first of the files that an element or a part of it owns, or "".
func (s *site) firstWithin(files []string, element string) string {
	for _, file := range files {
		if e := s.rec.Model.OwnerOf(file); e != nil && model.Within(e.ID, element) && !s.rec.Tree.Ignored(file) {
			return file
		}
	}
	return ""
}

// postpone keeps written files for the next visit that gets through.
func (s *site) postpone(files []string) {
	const most = 200
	for _, file := range files {
		if len(s.memo.Uncounted) < most && !slices.Contains(s.memo.Uncounted, file) {
			s.memo.Uncounted = append(s.memo.Uncounted, file)
		}
	}
}

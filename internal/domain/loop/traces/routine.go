package traces

import (
	"fmt"
	"strconv"
	"time"

	"abumi/internal/adapter/trace"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// routineWindow is how long a session's routine calls are only counted, after one that is kept.
const routineWindow = 10 * time.Minute

// routines counts the calls that repeat, by session.
type routines struct {
	sessions map[string]*routine
	projects map[string]*project.Project // by root: a snapshot for each session would hold too much
}

type routine struct {
	root  string
	since time.Time
	calls int
	took  time.Duration
	last  trace.Entry
}

// count reports whether the call was counted, and so need not be kept.
func (rs *routines) count(r *Recording, now time.Time) bool {
	if rs.sessions == nil {
		rs.sessions, rs.projects = map[string]*routine{}, map[string]*project.Project{}
	}
	rs.projects[r.project.Root] = r.project
	known := rs.sessions[r.Subject]
	if known == nil {
		rs.sessions[r.Subject] = &routine{root: r.project.Root, since: now}
		return false
	}
	for _, e := range r.recorder.Take(false) {
		if e.Parent == "" {
			known.calls, known.took, known.last = known.calls+1, known.took+time.Duration(e.End-e.Start), e
		}
	}
	return true
}

// tell returns a span that stands for the session's calls that were counted since the last time, if there were any.
func (rs *routines) tell(subject string) []trace.Entry {
	known := rs.sessions[subject]
	if known == nil || known.calls == 0 {
		return nil
	}
	e := known.last
	e.Output = fmt.Sprintf("the last of %s that took %s in all", text.Count(known.calls, "routine call"), spell(known.took.Microseconds()))
	e.Attributes = map[string]string{"repeats": strconv.Itoa(known.calls)}
	known.calls, known.took = 0, 0
	return []trace.Entry{e}
}

// expire tells of the sessions whose window is over, or of all, and forgets them.
func (rs *routines) expire(now time.Time, all bool, put func(*project.Project, Piece)) {
	for subject, known := range rs.sessions {
		if !all && now.Sub(known.since) < routineWindow {
			continue
		}
		if entries := rs.tell(subject); entries != nil {
			put(rs.projects[known.root], Piece{ID: string(entries[0].ID), Place: Place{Subject: subject}, Entries: entries})
		}
		delete(rs.sessions, subject)
	}
}

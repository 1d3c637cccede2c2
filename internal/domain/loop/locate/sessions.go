package locate

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"abumi/internal/base/text"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/search"
)

// pastWork is the finished sessions of a project, by their tasks and summaries. It is never stored.
type pastWork struct {
	mu    sync.Mutex
	known []*pastSession // in the order that they finished
	index search.Index[*pastSession]
}

// pastSession is a finished session, whose files are read once.
type pastSession struct {
	session.Session
	files atomic.Pointer[[]string]
}

func (s *pastSession) written(ctx context.Context, p *project.Project) []string {
	if files := s.files.Load(); files != nil {
		return *files
	}
	files, err := session.Files(ctx, p, s.ID)
	if err == nil {
		s.files.Store(&files)
	}
	return files
}

// addSessions credits the places where sessions with a like task ended up working.
func (t *tally) addSessions(ctx context.Context, p *project.Project, like []search.Hit[*pastSession]) {
	const likeAt, sameAt, weight = 0.12, 0.3, 1.5
	for rank, hit := range like {
		if hit.Score < likeAt {
			break
		}
		evidence, sure := weight*hit.Score/float64(1+rank), hit.Score >= sameAt
		files := hit.Key.written(ctx, p)
		for _, file := range files {
			t.addFile(file, evidence/float64(len(files)), sure)
		}
		if len(files) == 0 {
			for _, id := range hit.Key.Elements {
				t.add(t.model.ByID(id), evidence/float64(len(hit.Key.Elements)), sure)
			}
		}
	}
}

// likeSessions finds none in a store that cannot be reached; the briefing says why.
func likeSessions(ctx context.Context, p *project.Project, subject string) []search.Hit[*pastSession] {
	const mostLike = 3
	type key struct{}
	past := project.KeepFor(p, key{}, func() *pastWork { return new(pastWork) })
	past.catchUp(ctx, p)
	past.mu.Lock()
	defer past.mu.Unlock()
	return past.index.Search(search.Query[*pastSession]{Text: subject, Limit: mostLike})
}

// catchUp takes in the sessions that have finished since the last call, and lets the oldest go.
func (past *pastWork) catchUp(ctx context.Context, p *project.Project) {
	const mostKnown, mostInAHurry = 500, 30
	limit := mostKnown
	if p.Hurry != 0 {
		limit = mostInAHurry
	}
	var since time.Time
	past.mu.Lock()
	if len(past.known) > 0 {
		since = past.known[len(past.known)-1].EndedAt
	}
	past.mu.Unlock() // other briefings need not wait for the store
	sessions, _ := session.FinishedSince(ctx, p, since, limit)
	past.mu.Lock()
	defer past.mu.Unlock()
	var analyzer search.Analyzer
	for _, s := range slices.Backward(sessions) { // among equals, the one put last wins
		if slices.ContainsFunc(past.known, func(known *pastSession) bool { return known.ID == s.ID }) {
			continue
		}
		words := s.Task
		if s.Report != nil {
			words += "\n" + text.Clip(s.Report.Summary, 600)
		}
		latest := &pastSession{Session: s}
		past.index.Put(latest, search.Document{Words: analyzer.Analyze(search.Field{Text: words})})
		if past.known = append(past.known, latest); len(past.known) > limit {
			past.index.Remove(past.known[0])
			past.known = past.known[1:]
		}
	}
}

package run

import (
	"context"
	"fmt"
	"strings"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/text"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/project"
)

// Kind is a sort of entry.
type Kind string

// The kinds.
const (
	KickOff  Kind = "kickoff"
	Message  Kind = "message"  // what an agent says at the end of a turn
	Activity Kind = "activity" // what it does on the way
	Gate     Kind = "gate"
	Steering Kind = "steering"
	Asking   Kind = "question"
	Answer   Kind = "answer"
	Notice   Kind = "notice"
	Note     Kind = "note" // short-term memory, which is no part of the conversation
)

// Entry is one thing said in a run.
type Entry struct {
	Seq     int64     `json:"seq"`
	At      time.Time `json:"at"`
	Kind    Kind      `json:"kind" enum:"kickoff,message,activity,gate,steering,question,answer,notice"`
	From    string    `json:"from,omitempty" jsonschema:"An agent or a person. None if the run itself says it."`
	To      string    `json:"to,omitempty" jsonschema:"The one agent that a steering message is for."`
	Step    string    `json:"step,omitempty"`
	Subject string    `json:"subject,omitempty"`
	Text    string    `json:"text"`
}

const (
	maxEntry   = 32 << 10 // characters of one entry's text
	maxEntries = 500      // in one reading
)

// String gives a message in the team's format, and any other entry as a line.
func (e Entry) String() string {
	from, subject, body := text.Line(e.From), text.Line(e.Subject), text.Visible(e.Text)
	switch e.Kind {
	case KickOff:
		return fmt.Sprintf("【%s】Production flow started\n%s\n", from, body)
	case Message, Steering, Asking, Answer:
		return fmt.Sprintf("【%s】\nSubject: %s\n---\n%s\n", from, subject, strings.TrimSpace(body))
	case Gate:
		return fmt.Sprintf("═══ Gate %s ═══ %s", text.Line(e.Step), text.Line(body))
	case Activity:
		return fmt.Sprintf("  %s: %s", from, text.Clip(text.Line(body), 200))
	default:
		return text.Line(body)
	}
}

// Post adds an entry to a run, as the save checkpoint lets it be kept. The key names it within the run: posting it again changes nothing.
func Post(ctx context.Context, p *project.Project, id, key string, e Entry) error {
	db, err := p.Store(ctx)
	if err != nil {
		return err
	}
	post := checkpoint.For(p, "", nil)
	e.At, e.Subject, e.Text = p.Now().UTC(), post.Kept(e.Subject), text.Clip(post.Kept(e.Text), maxEntry)
	sealed, err := db.Seal(e)
	if err != nil {
		return err
	}
	return db.Write(ctx, func(ctx context.Context) error {
		_, err := db.Exec(ctx, `
			INSERT INTO run_entries (project, run, seq, name, kind, sealed)
			VALUES ($1, $2, (SELECT COALESCE(MAX(seq), 0) + 1 FROM run_entries WHERE run = $2), $3, $4, $5)
			ON CONFLICT (run, name) DO NOTHING`, db.ID, id, db.Digest("entry", key), e.Kind, sealed)
		if err != nil {
			return err
		}
		return db.Announce(ctx, store.Runs, id)
	})
}

// Entries returns all of one kind in a run, oldest first.
func Entries(ctx context.Context, p *project.Project, id string, kind Kind) ([]Entry, error) {
	return entries(ctx, p, id, `kind = $3 ORDER BY seq`, kind)
}

// conversation returns what has been said since an entry, and at most one more than a reading holds.
func conversation(ctx context.Context, p *project.Project, id string, after int64) ([]Entry, error) {
	return entries(ctx, p, id, `kind <> $3 AND seq > $4 ORDER BY seq LIMIT $5`, Note, after, maxEntries+1)
}

func entries(ctx context.Context, p *project.Project, id, condition string, args ...any) ([]Entry, error) {
	db, err := p.Store(ctx)
	if err != nil {
		return nil, err
	}
	return store.Collect(ctx, db.Store, func(scan store.Scan) (e Entry, err error) {
		var (
			seq    int64
			sealed []byte
		)
		if err = scan(&seq, &sealed); err == nil {
			err = db.Unseal(sealed, &e)
		}
		e.Seq = seq
		return e, err
	}, `SELECT seq, sealed FROM run_entries WHERE project = $1 AND run = $2 AND `+condition, append([]any{db.ID, id}, args...)...)
}

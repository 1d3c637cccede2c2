package question

import (
	"context"
	"slices"
	"strings"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// Limits on a question and its answer, in bytes.
const (
	maxTitle   = 400
	maxContext = 64 << 10
	maxNote    = 16 << 10
)

// Ask leaves a question whose words have passed the save checkpoint. The key names it within the
// project: asking with the same key again changes nothing, and returns the question as it now stands.
func Ask(ctx context.Context, p *project.Project, key string, q Question) (Question, error) {
	s, err := p.Store(ctx)
	if err != nil {
		return Question{}, err
	}
	q.ID, q.Status, q.AskedAt = "q_"+s.Digest("question", s.ID, key)[:12], Open, p.Now().UTC()
	q.Title, q.Context = text.Clip(text.Line(q.Title), maxTitle), text.Clip(q.Context, maxContext)
	sealed, err := s.Seal(q)
	if err != nil {
		return Question{}, err
	}
	err = s.Write(ctx, func(ctx context.Context) error {
		added, err := s.Exec(ctx, `INSERT INTO questions (id, project, run, status, asked_at, sealed) VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (id) DO NOTHING`,
			q.ID, s.ID, q.Run, q.Status, q.AskedAt.UnixMilli(), sealed)
		if err != nil {
			return err
		}
		if added == 0 {
			q, err = Get(ctx, p, q.ID)
			return err
		}
		return s.Announce(ctx, store.Questions, q.ID)
	})
	return q, err
}

// Get returns a question by its id.
func Get(ctx context.Context, p *project.Project, id string) (Question, error) {
	found, err := where(ctx, p, `id = $2`, id)
	if err != nil {
		return Question{}, err
	}
	if len(found) == 0 {
		return Question{}, fault.NotFound.Errorf("no question has the id %q: see `abumi runs questions`", text.Clip(id, 80))
	}
	return found[0], nil
}

// Pending returns the questions that wait, oldest first.
func Pending(ctx context.Context, p *project.Project) ([]Question, error) {
	return where(ctx, p, `status = $2`, Open)
}

// AnsweredSince returns the questions outside runs that were answered after a time.
func AnsweredSince(ctx context.Context, p *project.Project, since time.Time) ([]Question, error) {
	answered, err := where(ctx, p, `run = '' AND status = $2`, Answered)
	return slices.DeleteFunc(answered, func(q Question) bool { return !q.Answer.At.After(since) }), err
}

// OfRun returns all that a run has asked, oldest first.
func OfRun(ctx context.Context, p *project.Project, run string) ([]Question, error) {
	return where(ctx, p, `run = $2`, run)
}

// Decide answers a question. The same answer again changes nothing, and another is refused.
func Decide(ctx context.Context, p *project.Project, id string, answer Answer) (q Question, err error) {
	if len(answer.Note) > maxNote {
		return Question{}, fault.Invalid.Errorf("the note is longer than %d KB: shorten it", maxNote>>10)
	}
	s, err := p.Store(ctx)
	if err != nil {
		return Question{}, err
	}
	answer.Note, answer.At = strings.TrimSpace(answer.Note), p.Now().UTC()
	err = s.Write(ctx, func(ctx context.Context) error {
		if q, err = Get(ctx, p, id); err != nil {
			return err
		}
		if answer.Option, err = q.option(answer.Option); err != nil {
			return err
		}
		switch {
		case q.Status == Withdrawn:
			return fault.Conflict.Errorf("question %s has been withdrawn, and needs no answer", id)
		case q.Status == Answered && (q.Answer.Option != answer.Option || q.Answer.Note != answer.Note):
			return fault.Conflict.Errorf("%s has already answered question %s with %q", q.Answer.By, id, q.Answer.Option)
		case q.Status == Answered:
			return nil
		}
		q.Status, q.Answer = Answered, &answer
		return update(ctx, s, q)
	})
	return q, err
}

// Withdraw takes back what a run has asked and nobody has answered.
func Withdraw(ctx context.Context, p *project.Project, run string) error {
	s, err := p.Store(ctx)
	if err != nil {
		return err
	}
	return s.Write(ctx, func(ctx context.Context) error {
		open, err := where(ctx, p, `run = $2 AND status = $3`, run, Open)
		for i := 0; i < len(open) && err == nil; i++ {
			open[i].Status = Withdrawn
			err = update(ctx, s, open[i])
		}
		return err
	})
}

func (q Question) option(given string) (string, error) {
	var names []string
	for _, o := range q.Options {
		if names = append(names, o.Name); strings.EqualFold(o.Name, strings.TrimSpace(given)) {
			return o.Name, nil
		}
	}
	return "", fault.Invalid.Errorf("question %s has no option %q: %s", q.ID, text.Clip(given, 80), diag.Suggest(given, names))
}

func update(ctx context.Context, s store.Project, q Question) error {
	sealed, err := s.Seal(q)
	if err != nil {
		return err
	}
	if _, err := s.Exec(ctx, `UPDATE questions SET status = $1, sealed = $2 WHERE project = $3 AND id = $4`, q.Status, sealed, s.ID, q.ID); err != nil {
		return err
	}
	return s.Announce(ctx, store.Questions, q.ID)
}

func where(ctx context.Context, p *project.Project, condition string, args ...any) ([]Question, error) {
	s, err := p.Store(ctx)
	if err != nil {
		return nil, err
	}
	return store.Collect(ctx, s.Store, func(scan store.Scan) (q Question, err error) {
		sealed, err := store.Column[[]byte](scan)
		if err == nil {
			err = s.Unseal(sealed, &q)
		}
		return q, err
	}, `SELECT sealed FROM questions WHERE project = $1 AND `+condition+` ORDER BY asked_at, id`, append([]any{s.ID}, args...)...)
}

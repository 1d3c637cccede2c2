package traces

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/adapter/trace"
	"abumi/internal/base/lists"
	"abumi/internal/domain/project"
)

// shelf is the traces of one project in the store.
//
// Its statements run outside any transaction, and each is safe to repeat, so that keeping
// traces never holds the lock that the project's sessions wait for.
type shelf struct {
	p  *project.Project
	db store.Project
}

func open(ctx context.Context, p *project.Project) (shelf, error) {
	db, err := p.Store(ctx)
	return shelf{p, db}, err
}

// head is a row of the table of traces.
type head struct {
	id     string
	trace  trace.TraceID
	caller trace.SpanID
	keptAt time.Time
}

func (h head) root() trace.SpanID { return trace.SpanOf(h.id) }

// heads returns the traces that a condition picks. In it, $1 is the project and $2 the first of args.
func (s shelf) heads(ctx context.Context, condition string, args ...any) ([]head, error) {
	return store.Collect(ctx, s.db.Store, func(scan store.Scan) (h head, err error) {
		var keptAt int64
		err = scan(&h.id, &h.trace, &h.caller, &keptAt)
		h.keptAt = time.UnixMilli(keptAt)
		return h, err
	}, `SELECT id, trace_id, caller, kept_at FROM traces t WHERE project = $1 AND `+condition, s.with(args)...)
}

// kept is a piece in the store.
type kept struct {
	Piece
	trace string
	sent  bool
}

// pieces is [shelf.heads] for pieces.
func (s shelf) pieces(ctx context.Context, condition string, args ...any) ([]kept, error) {
	return store.Collect(ctx, s.db.Store, func(scan store.Scan) (k kept, err error) {
		var sealed []byte
		if err := scan(&k.trace, &k.sent, &sealed); err != nil {
			return k, err
		}
		err = s.db.Unseal(sealed, &k.Piece)
		return k, err
	}, `SELECT trace, sent, sealed FROM trace_pieces p WHERE project = $1 AND `+condition, s.with(args)...)
}

func (s shelf) with(args []any) []any { return append([]any{s.db.ID}, args...) }

// mostListed bounds the values in one statement.
const mostListed = 200

// eachList calls do for the values, some at a time. The first of args is the project, and list stands for the others.
func (s shelf) eachList(values []string, do func(list string, args store.Arguments) error) error {
	for some := range slices.Chunk(lists.Set(values), mostListed) {
		args := store.Arguments{s.db.ID}
		list := store.List(&args, some)
		if err := do(list, args); err != nil {
			return err
		}
	}
	return nil
}

// insert adds rows, some at a time. The statement has %s where their values go.
func (s shelf) insert(ctx context.Context, statement string, rows [][]any) error {
	const most = 50 // SQLite binds parameters in time that grows with the square of their number
	for some := range slices.Chunk(rows, most) {
		var (
			values []string
			args   store.Arguments
		)
		for _, row := range some {
			values = append(values, store.List(&args, s.with(row)))
		}
		if _, err := s.db.Exec(ctx, fmt.Sprintf(statement, strings.Join(values, ", ")), args...); err != nil {
			return err
		}
	}
	return nil
}

// takeTurn reports whether holder may do a job for so long, which nobody else then may. The holder can renew it, or end it with 0.
func (s shelf) takeTurn(ctx context.Context, job, holder string, length time.Duration) (bool, error) {
	now := s.p.Now()
	taken, err := s.db.Exec(ctx, `
		INSERT INTO trace_turns (project, job, holder, ends_at) VALUES ($1, $2, $3, $4)
		ON CONFLICT (project, job) DO UPDATE SET holder = $3, ends_at = $4 WHERE trace_turns.holder = $3 OR trace_turns.ends_at <= $5`,
		s.db.ID, job, holder, now.Add(length).UnixMilli(), now.UnixMilli())
	return taken > 0, err
}

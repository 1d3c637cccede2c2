package store

import (
	"context"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"abumi/internal/base/parallel"
)

const (
	eventChannel   = "abumi"
	gatherFor      = 50 * time.Millisecond
	reconnectAfter = 250 * time.Millisecond
	// longestPayload leaves room under NOTIFY's 8,000 bytes for one more event.
	longestPayload = 6000
)

// outbox gathers events after their commits. A NOTIFY inside each transaction
// would make all commits of the database wait for the disk one by one.
type outbox struct {
	mu      sync.Mutex
	events  batch
	timer   *time.Timer // set while a flush is due
	closed  bool
	sending sync.Mutex
}

func (p *postgres) publish(events []Event) { p.post(events, gatherFor) }

func (p *postgres) post(events []Event, delay time.Duration) {
	o := &p.outbox
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, e := range events {
		o.events.add(e)
	}
	if o.timer == nil && !o.closed {
		o.timer = time.AfterFunc(delay, p.flush)
	}
}

func (p *postgres) flush() {
	o := &p.outbox
	o.sending.Lock()
	defer o.sending.Unlock()
	o.mu.Lock()
	events := o.events
	o.events, o.timer = nil, nil
	o.mu.Unlock()

	ctx, cancel := context.WithTimeout(context.Background(), silenceLimit)
	defer cancel()
	var lines []byte
	for i, e := range events {
		if lines = e.appendLine(lines); len(lines) < longestPayload && i < len(events)-1 {
			continue
		}
		if _, err := p.reader.ExecContext(ctx, `SELECT pg_notify($1, $2)`, eventChannel, string(lines)); err != nil {
			p.post(events, reconnectAfter)
			return
		}
		lines = lines[:0]
	}
}

func (p *postgres) close() {
	p.outbox.mu.Lock()
	p.outbox.closed = true
	p.outbox.mu.Unlock()
	p.flush()
}

func (p *postgres) watch(ctx context.Context, hear func(Event)) {
	for live := true; live; live = parallel.Pause(ctx, reconnectAfter) {
		if conn, err := p.dial(ctx); err == nil {
			listen(ctx, conn, hear)
			_ = conn.Close(ctx)
		}
	}
}

// listen hears events until the connection or ctx ends.
func listen(ctx context.Context, conn *pgx.Conn, hear func(Event)) {
	if _, err := conn.Exec(ctx, `LISTEN `+eventChannel); err != nil {
		return
	}
	hear(Event{})
	within := func(step func(context.Context) error) error {
		ctx, cancel := context.WithTimeout(ctx, silenceLimit)
		defer cancel()
		return step(ctx)
	}
	for {
		err := within(func(ctx context.Context) error {
			notice, err := conn.WaitForNotification(ctx)
			if err == nil {
				hearLines(notice.Payload, hear)
			}
			return err
		})
		// Silence may be a connection that was cut without a word.
		if err != nil && (!pgconn.Timeout(err) || within(conn.Ping) != nil) {
			return
		}
	}
}

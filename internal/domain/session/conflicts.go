package session

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/domain/project"
)

// MostConflicts is where a list of conflicts is cut, though never before its last exclusive one.
const MostConflicts = 50

// Conflicts returns the leases of others that overlap any of the elements: exclusive ones first, and then the oldest.
func Conflicts(ctx context.Context, p *project.Project, elements []string, self Self) ([]Conflict, error) {
	r, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	found, err := r.overlapping(ctx, elements, self, r.cutoff())
	if err != nil {
		return nil, err
	}
	return r.described(ctx, slices.DeleteFunc(found, r.lapsed))
}

func (r rows) lapsed(l lease) bool { return l.heartbeat <= r.cutoff() || r.ahead(l.heartbeat) }

// contenders is [Conflicts] for one who holds the project's lock and is about to take leases. It passes over
// no lease that has only run out: it first records the expiry, after which no heartbeat and no clock revives it.
func (r rows) contenders(ctx context.Context, elements []string, self Self) ([]Conflict, error) {
	for {
		found, err := r.overlapping(ctx, elements, self, math.MinInt64)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(found, r.lapsed) {
			return r.described(ctx, found)
		}
		if err := r.expire(ctx); err != nil {
			return nil, err
		}
	}
}

// lease is a row of leases, with its session's last heartbeat and sealed [Session.holder].
type lease struct {
	session, element string
	exclusive        bool
	since, heartbeat int64
	holder           []byte
}

// overlapping returns the leases of the sessions heard from after a time, in the order of [Conflicts].
func (r rows) overlapping(ctx context.Context, elements []string, self Self, after int64) ([]lease, error) {
	const perQuery = 32
	var all []lease
	for some := range slices.Chunk(elements, perQuery) {
		overlap, args := overlapQuery(some, []any{r.ID, after, self.Session, self.Client, r.owner})
		found, err := r.leases(ctx, overlap, MostConflicts, args)
		if len(found) == MostConflicts && found[MostConflicts-1].exclusive {
			found, err = r.leases(ctx, `SELECT * FROM (`+overlap+`) o WHERE exclusive`, math.MaxInt32, args)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	slices.SortFunc(all, func(a, b lease) int {
		switch {
		case a.exclusive == b.exclusive:
			return cmp.Or(cmp.Compare(a.since, b.since), cmp.Compare(a.session, b.session), cmp.Compare(a.element, b.element))
		case a.exclusive:
			return -1
		}
		return 1
	})
	all = slices.CompactFunc(all, func(a, b lease) bool { return a.session == b.session && a.element == b.element })
	if shared := slices.IndexFunc(all, func(l lease) bool { return !l.exclusive }); shared >= 0 {
		all = all[:min(len(all), max(shared, MostConflicts))]
	}
	return all, nil
}

// overlapQuery selects the leases on the elements' ancestors, themselves and what is inside them, each by the index.
// Given one condition with OR, a planner that has no statistics yet reads all the project's leases.
func overlapQuery(elements []string, args []any) (string, []any) {
	const where = `SELECT session, element, exclusive, since FROM leases WHERE project = $1 AND `
	mark := func(value string) string {
		args = append(args, value)
		return fmt.Sprint("$", len(args))
	}
	var same, terms []string
	for _, e := range elements {
		for end := len(e); end > 0; end = strings.LastIndexByte(e[:end], '.') {
			same = append(same, mark(e[:end]))
		}
		terms = append(terms, where+`element > `+mark(e+".")+` AND element < `+mark(e+"/")) // '/' follows '.'
	}
	if len(same) > 0 {
		terms = append(terms, where+`element IN (`+strings.Join(same, ", ")+`)`)
	}
	return strings.Join(terms, ` UNION `), args
}

func (r rows) leases(ctx context.Context, overlap string, limit int, args []any) ([]lease, error) {
	return store.Collect(store.Light(ctx), r.Store, func(scan store.Scan) (l lease, err error) {
		err = scan(&l.session, &l.element, &l.exclusive, &l.since, &l.heartbeat, &l.holder)
		return l, err
	}, `SELECT l.session, l.element, l.exclusive, l.since, s.heartbeat_at, s.holder FROM (`+overlap+`) l CROSS JOIN sessions s
		WHERE s.id = l.session AND s.heartbeat_at > $2 AND l.session <> $3 AND (s.client = '' OR s.client <> $4 OR s.owner <> $5)
		ORDER BY l.exclusive DESC, l.since, l.session, l.element LIMIT `+fmt.Sprint(limit), args...)
}

func (r rows) described(ctx context.Context, leases []lease) (conflicts []Conflict, err error) {
	for _, l := range leases {
		var holder []byte
		if len(l.holder) > 0 {
			holder, err = r.UnsealBytes(l.holder)
		} else { // an earlier version started it
			var s Session
			s, err = r.get(ctx, l.session)
			holder = s.holder()
		}
		if err != nil {
			return nil, err
		}
		c := Conflict{Element: l.element, Session: l.session, Exclusive: l.exclusive, HeartbeatAt: time.UnixMilli(l.heartbeat).UTC()}
		c.describe(holder)
		conflicts = append(conflicts, c)
	}
	return conflicts, nil
}

package session

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"abumi/internal/adapter/store"
	"abumi/internal/base/lists"
	"abumi/internal/core/model"
)

// lease is a row of leases.
type lease struct {
	session, element string
	exclusive        bool
	since            int64

	// Of its session, unless it was read bare.
	heartbeat int64
	holder    []byte // sealed; see [Session.holder]
}

// overlap is a search for the leases of others that overlap some elements.
type overlap struct {
	elements []string
	self     Self
	after    int64 // it passes over the sessions that were last heard from by then
	bare     bool  // it leaves the sessions unread, which is most of the work, and so passes over none
}

// overlapping returns leases in the order of [Conflicts].
func (r rows) overlapping(ctx context.Context, o overlap) ([]lease, error) {
	const perQuery = 32
	var all []lease
	for some := range slices.Chunk(outermost(o.elements), perQuery) {
		o.elements = some
		found, err := r.leases(ctx, o, `TRUE`, MostConflicts)
		if len(found) == MostConflicts && found[MostConflicts-1].exclusive {
			found, err = r.leases(ctx, o, `l.exclusive`, math.MaxInt32)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	slices.SortFunc(all, func(a, b lease) int {
		return cmp.Or(lists.TrueFirst(a.exclusive, b.exclusive), cmp.Compare(a.since, b.since), cmp.Compare(a.session, b.session), cmp.Compare(a.element, b.element))
	})
	all = slices.CompactFunc(all, func(a, b lease) bool { return a.session == b.session && a.element == b.element })
	if shared := slices.IndexFunc(all, func(l lease) bool { return !l.exclusive }); shared >= 0 {
		all = lists.First(all, max(shared, MostConflicts))
	}
	return all, nil
}

// outermost leaves out repeats, and the elements inside others, which overlap nothing more.
func outermost(elements []string) (outer []string) {
	// With the dot, an element sorts right before all that is inside it.
	for _, e := range slices.SortedFunc(slices.Values(elements), func(a, b string) int { return cmp.Compare(a+".", b+".") }) {
		if len(outer) == 0 || !model.Within(e, outer[len(outer)-1]) {
			outer = append(outer, e)
		}
	}
	return outer
}

func (r rows) leases(ctx context.Context, o overlap, condition string, limit int) ([]lease, error) {
	args := store.Arguments{r.ID, o.self.Session, o.self.Client, r.owner}
	from := `FROM (` + around(&args, o.elements) + `) l`
	if o.bare {
		from += ` WHERE l.session NOT IN (SELECT id FROM sessions WHERE project = $1 AND client = $3 AND $3 <> '' AND status = 'active' AND owner = $4)`
	} else {
		from = `, s.heartbeat_at, s.holder ` + from + ` CROSS JOIN sessions s
			WHERE s.id = l.session AND s.heartbeat_at > ` + args.Mark(o.after) + ` AND (s.client = '' OR s.client <> $3 OR s.owner <> $4)`
	}
	return store.Collect(store.Light(ctx), r.Store, func(scan store.Scan) (l lease, err error) {
		columns := []any{&l.session, &l.element, &l.exclusive, &l.since, &l.heartbeat, &l.holder}
		if o.bare {
			columns = columns[:4]
		}
		err = scan(columns...)
		return l, err
	}, fmt.Sprintf(`SELECT l.session, l.element, l.exclusive, l.since %s AND l.session <> $2 AND %s
		ORDER BY l.exclusive DESC, l.since, l.session, l.element LIMIT %d`, from, condition, limit), args...)
}

// around selects the leases on [outermost] elements, on their ancestors and inside them, each by the index.
// Given one condition with OR, a planner that has no statistics yet reads all the project's leases.
func around(a *store.Arguments, elements []string) string {
	const where = `SELECT session, element, exclusive, since FROM leases WHERE project = $1 AND `
	var same, terms []string
	for _, e := range elements {
		same = append(same, e)
		for end := strings.LastIndexByte(e, '.'); end > 0; end = strings.LastIndexByte(e[:end], '.') {
			same = append(same, e[:end])
		}
		terms = append(terms, where+`element > `+a.Mark(e+".")+` AND element < `+a.Mark(e+"/")) // '/' follows '.'
	}
	slices.Sort(same)
	return strings.Join(append(terms, where+`element IN `+store.List(a, slices.Compact(same))), ` UNION ALL `)
}

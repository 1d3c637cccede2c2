package store

import (
	"context"
	"fmt"
	"reflect"
)

type lightKey struct{}

// Light marks the statements of a context as small ones that a server runs all the time: each finds a few
// rows by an index, scans into plain Go types, and does no harm if it is run twice. On PostgreSQL, outside
// a Write, those of many callers then share one round trip and one commit, for a wait of some milliseconds.
// Each still begins after it was called, and is committed before it returns. The bytes that it scans must not be changed.
func Light(ctx context.Context) context.Context { return context.WithValue(ctx, lightKey{}, true) }

// statement is a light one, and what came of it.
type statement struct {
	query  string
	args   []any
	writes bool

	rows    [][]any
	changed int64
}

// shared runs a statement with those of other callers. It returns nil if it has to be run alone.
func (s *Store) shared(ctx context.Context, writes bool, query string, args []any) *statement {
	if ctx.Value(lightKey{}) == nil || s.writeIn(ctx) != nil {
		return nil
	}
	return s.engine.share(ctx, &statement{query: query, args: storable(args), writes: writes})
}

func (st *statement) readsAs(other *statement) bool {
	return !st.writes && st.query == other.query && reflect.DeepEqual(st.args, other.args)
}

func (st *statement) each(row func(Scan) error) error {
	for _, values := range st.rows {
		if err := row(func(dest ...any) error { return assign(dest, values) }); err != nil {
			return err
		}
	}
	return nil
}

func assign(dest, values []any) error {
	if len(dest) != len(values) {
		return fmt.Errorf("scan %d columns into %d values", len(values), len(dest))
	}
	for i, value := range values {
		switch to, from := reflect.ValueOf(dest[i]).Elem(), reflect.ValueOf(value); {
		case value == nil && to.Kind() == reflect.Slice:
			to.SetZero()
		case from.CanInt() && to.CanInt():
			to.SetInt(from.Int())
		case from.Kind() == to.Kind():
			to.Set(from.Convert(to.Type()))
		default:
			return fmt.Errorf("scan column %d: a %T is no %s", i+1, value, to.Type())
		}
	}
	return nil
}

package store

import (
	"context"
	"database/sql"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

type querier interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
}

// Exec runs a statement and returns the number of rows that it changed. Outside a Write it commits at once.
func (s *Store) Exec(ctx context.Context, query string, args ...any) (int64, error) {
	if st := s.shared(ctx, true, query, args); st != nil {
		return st.changed, nil
	}
	var on querier = s.writer
	if w := s.writeIn(ctx); w != nil {
		defer w.use()()
		on = w
	}
	result, err := on.ExecContext(s.bounded(ctx), query, storable(args)...)
	if err != nil {
		return 0, s.failed(err)
	}
	n, err := result.RowsAffected()
	return n, s.failed(err)
}

// Scan copies the columns of the current row, as [sql.Rows.Scan] does.
type Scan func(dest ...any) error

// Each calls row for every row of a query. row must not start another query.
func (s *Store) Each(ctx context.Context, row func(Scan) error, query string, args ...any) error {
	var (
		rows *sql.Rows
		err  error
	)
	switch w := s.writeIn(ctx); {
	case w != nil:
		defer w.use()()
		rows, err = w.QueryContext(s.bounded(ctx), query, storable(args)...)
	case strings.HasPrefix(query, "SELECT"):
		if st := s.shared(ctx, false, query, args); st != nil {
			return st.each(row)
		}
		rows, err = reconnecting(func() (*sql.Rows, error) { return s.reader.QueryContext(s.bounded(ctx), query, storable(args)...) })
	default:
		rows, err = s.reader.QueryContext(s.bounded(ctx), query, storable(args)...)
	}
	if err != nil {
		return s.failed(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := row(rows.Scan); err != nil {
			return err
		}
	}
	return s.failed(rows.Err())
}

// Collect returns what read makes of every row of a query.
func Collect[T any](ctx context.Context, s *Store, read func(Scan) (T, error), query string, args ...any) ([]T, error) {
	var all []T
	err := s.Each(ctx, func(scan Scan) error {
		value, err := read(scan)
		all = append(all, value)
		return err
	}, query, args...)
	return all, err
}

// Column reads a row of one column, for [Collect].
func Column[T any](scan Scan) (T, error) {
	var value T
	err := scan(&value)
	return value, err
}

// Arguments are those of a statement that is being put together.
type Arguments []any

// Mark adds a value, and returns its parameter, such as $2.
func (a *Arguments) Mark(value any) string {
	*a = append(*a, value)
	return "$" + strconv.Itoa(len(*a))
}

// List adds values, and returns their parameters, such as ($2, $3).
func List[T any](a *Arguments, values []T) string {
	marks := make([]string, len(values))
	for i, value := range values {
		marks[i] = a.Mark(value)
	}
	return "(" + strings.Join(marks, ", ") + ")"
}

// storable replaces in string arguments what PostgreSQL's TEXT cannot hold.
func storable(args []any) []any {
	const replacement = string(utf8.RuneError)
	for i, arg := range args {
		value := reflect.ValueOf(arg)
		if value.Kind() != reflect.String {
			continue
		}
		if s := value.String(); !utf8.ValidString(s) || strings.Contains(s, "\x00") {
			args = slices.Clone(args)
			args[i] = strings.ReplaceAll(strings.ToValidUTF8(s, replacement), "\x00", replacement)
		}
	}
	return args
}

// bounded spares a process in a hurry the goroutines that watch the context of each query. Its waits are short anyway.
func (s *Store) bounded(ctx context.Context) context.Context {
	if s.options.Hurry == 0 {
		return ctx
	}
	return context.WithoutCancel(ctx)
}

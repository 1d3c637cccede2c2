package alert

import (
	"context"
	"fmt"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/domain/project"
)

// Year is the guard's work in the last twelve months.
type Year struct {
	Months []Month `json:"months" jsonschema:"Oldest first, ending with this one."`
}

// Month is the counts of one month in UTC.
type Month struct {
	Month string `json:"month"`
	Tally
}

// Markdown gives a line for each month.
func (y Year) Markdown() string {
	var lines []byte
	for _, m := range y.Months {
		lines = fmt.Appendf(lines, "- %s: %s\n", m.Month, m.Tally)
	}
	return string(lines)
}

// LastYear counts the alerts of each of the last twelve months.
func LastYear(ctx context.Context, p *project.Project) (Year, error) {
	db, err := p.Store(ctx)
	if err != nil {
		return Year{}, err
	}
	var y Year
	for start := MonthStart(p.Now()).AddDate(0, -11, 0); len(y.Months) < 12 && err == nil; start = start.AddDate(0, 1, 0) {
		m := Month{Month: start.Format(monthLayout)}
		err = db.Each(ctx, m.addGroup, `SELECT action, resolved, person, COUNT(*) FROM alerts
			WHERE project = $1 AND raised_at >= $2 AND raised_at < $3 GROUP BY action, resolved, person`,
			db.ID, start.UnixMilli(), start.AddDate(0, 1, 0).UnixMilli())
		y.Months = append(y.Months, m)
	}
	return y, err
}

// MonthStart returns when the month of t began, in UTC.
func MonthStart(t time.Time) time.Time {
	return time.Date(t.UTC().Year(), t.UTC().Month(), 1, 0, 0, 0, 0, time.UTC)
}

func (m *Month) addGroup(scan store.Scan) error {
	var (
		like Alert
		n    int
	)
	err := scan(&like.Action, &like.Resolved, &like.Person, &n)
	for range n {
		m.add(like)
	}
	return err
}

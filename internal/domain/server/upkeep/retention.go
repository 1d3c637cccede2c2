package upkeep

import (
	"context"
	"strconv"
	"strings"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
)

// Kind is a sort of thing that need not be kept for ever.
type Kind string

// The kinds.
const (
	Sessions Kind = "sessions" // that have ended
	Alerts   Kind = "alerts"
	Runs     Kind = "runs" // that are over, and hold no work that is not merged
)

// Days is how long something is kept.
type Days int

// Forever is the default, so that nothing is lost unasked.
const Forever Days = 0

// ParseDays reads a time such as 90d, or the word forever.
func ParseDays(value string) (Days, error) {
	const century = 36500
	word := strings.ToLower(strings.TrimSpace(value))
	if word == "forever" {
		return Forever, nil
	}
	days, err := strconv.Atoi(strings.TrimSuffix(word, "d"))
	if err != nil || days < 1 || days > century {
		return 0, fault.Invalid.Errorf("%q is no time to keep things for: give days from 1d to %dd, or forever", value, century)
	}
	return Days(days), nil
}

func (d Days) String() string {
	if d == Forever {
		return "ever"
	}
	return text.Count(int(d), "day")
}

// Retention is how long each kind is kept. It is kept in the store,
// where every replica and every command finds the same, whatever its environment.
type Retention map[Kind]Days

// Settings returns the retention in force.
func Settings(ctx context.Context, db *store.Store) (Retention, error) {
	retention := Retention{Sessions: Forever, Alerts: Forever, Runs: Forever}
	err := db.Each(ctx, func(scan store.Scan) error {
		var (
			kind Kind
			days Days
		)
		err := scan(&kind, &days)
		retention[kind] = days
		return err
	}, `SELECT kind, days FROM retention`)
	return retention, err
}

// Set changes the retention of the kinds that it names.
func Set(ctx context.Context, db *store.Store, changes Retention) error {
	return db.Write(ctx, func(ctx context.Context) (err error) {
		for kind, days := range changes {
			if _, err = db.Exec(ctx, `DELETE FROM retention WHERE kind = $1`, string(kind)); err == nil && days != Forever {
				_, err = db.Exec(ctx, `INSERT INTO retention (kind, days, pruned_at) VALUES ($1, $2, 0)`, string(kind), int(days))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

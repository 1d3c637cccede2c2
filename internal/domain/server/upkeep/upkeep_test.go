package upkeep_test

import (
	"context"
	"testing"
	"time"

	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project/projecttest"
	"abumi/internal/domain/server/upkeep"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func TestOnlyWhatIsPastItsRetentionGoes(t *testing.T) {
	const day = 24 * time.Hour
	projecttest.OnBoth(t, "", func(t *testing.T, f *projecttest.Fixture) {
		ctx, p := t.Context(), f.Open()
		db := must(f.Host.Store(ctx))
		// work leaves a finished session, an abandoned one, an alert and a memory.
		work := func(lesson string) {
			for _, finish := range []bool{true, false} {
				s, _, err := session.Start(ctx, p, session.Request{Task: "work", Elements: []string{"shop"}})
				check(err)
				check(session.Touch(ctx, p, s.ID, []string{"a.go"}, nil))
				if finish {
					must(session.Finish(ctx, p, s.ID, func(context.Context, *session.Session) (session.Report, error) { return session.Report{}, nil }))
				}
			}
			check(alert.Save(ctx, p, []alert.Alert{{ID: alert.NewID(), At: p.Now()}}))
			must(memory.Remember(ctx, p, memory.Draft{Content: lesson}))
		}
		expect := func(when string, want map[string]int64) {
			t.Helper()
			check(upkeep.IfDue(ctx, f.Host))
			for table, n := range must(db.Status(ctx)).Rows {
				if wanted, ok := want[table]; ok && n != wanted {
					t.Errorf("%s, %s has %d rows, want %d", when, table, n, wanted)
				}
			}
		}
		work("Tokens expire after an hour")
		f.Advance(1000 * day)
		work("The cache is warmed at night")
		expect("by default", map[string]int64{"sessions": 4, "alerts": 2})

		check(upkeep.Set(ctx, db, upkeep.Retention{upkeep.Sessions: 30, upkeep.Alerts: 2000}))
		expect("once set", map[string]int64{"sessions": 2, "session_files": 2, "leases": 1, "alerts": 2})

		f.Advance(1001 * day)
		expect("later", map[string]int64{"sessions": 0, "leases": 0, "alerts": 1, "memories": 2})

		check(upkeep.Set(ctx, db, upkeep.Retention{upkeep.Alerts: upkeep.Forever}))
		f.Advance(5000 * day)
		expect("once unset", map[string]int64{"alerts": 1, "memories": 2})
	})
}

func TestParseDays(t *testing.T) {
	for value, want := range map[string]upkeep.Days{"90d": 90, "7D": 7, "30": 30, "Forever": upkeep.Forever, "0d": -1, "-1d": -1, "3m": -1, "": -1, "99999999d": -1} {
		if got, err := upkeep.ParseDays(value); (err != nil) != (want < 0) || err == nil && got != want {
			t.Errorf("%q gave %d, %v", value, got, err)
		}
	}
}

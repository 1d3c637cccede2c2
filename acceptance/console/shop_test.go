//go:build clients

package console

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"abumi/internal/domain/alert"
	"abumi/internal/domain/project/projecttest"
	"abumi/internal/domain/question"
	"abumi/internal/domain/work"
	"abumi/internal/op"
)

// newShop makes a project with a past, by the same operations that agents and people use.
func newShop(t *testing.T) *projecttest.Fixture {
	archive, err := os.ReadFile("testdata/shop.txtar")
	check(t, err)
	f := projecttest.New(t, string(archive))
	named := filepath.Join(filepath.Dir(f.Root), "shop") // the console shows the folder's name
	check(t, os.Rename(f.Root, named))
	f.Root = named
	f.Git("config", "user.name", "architect")
	f.Git("config", "user.email", "architect@example.com")
	var ago atomic.Int64
	f.Host.Now = func() time.Time { return time.Now().Add(-time.Duration(ago.Load())) }

	check(t, os.Rename(f.Root+"/api/handlers/reports.go", f.Root+"/reports"))
	_, err = op.WriteBaseline.Run(t.Context(), call(f, ""), op.BaselineInput{Rules: []string{"no-db-from-handlers"}})
	check(t, err)
	check(t, os.Rename(f.Root+"/reports", f.Root+"/api/handlers/reports.go"))
	f.Commit("Accept the old query")

	playHistory(t, f, &ago)
	ago.Store(0)
	raiseAlerts(t, f)
	runTeam(t, f, "Give each plan its own bucket size")
	runTeam(t, f, "Allow short bursts of requests")
	_, err = question.Ask(t.Context(), f.Open(), "deploy", question.Question{
		Kind: question.Policy, Asker: "claude-code", Title: "May claude-code run the deploy script?",
		Context: "scripts/deploy.sh staging\n\nThe policy asks a person before any deploy.",
		Options: []question.Option{{Name: "allow", Meaning: "Let it run this once."}, {Name: "deny", Meaning: "Refuse it."}},
	})
	check(t, err)
	return f
}

// call is an agent's, or for "" a person's.
func call(f *projecttest.Fixture, agent string) *op.Call {
	return &op.Call{Project: f.Open(), Caller: op.Caller{Name: agent, Person: agent == ""}}
}

func playHistory(t *testing.T, f *projecttest.Fixture, ago *atomic.Int64) {
	var history []struct {
		Ago    time.Duration
		As, Op string
		Input  map[string]any
	}
	data, err := os.ReadFile("testdata/history.yaml")
	check(t, err)
	check(t, yaml.Unmarshal(data, &history))
	all, session := op.All(), ""
	for _, event := range history {
		ago.Store(int64(event.Ago))
		input, err := json.Marshal(event.Input)
		check(t, err)
		operation := all[slices.IndexFunc(all, func(o op.Operation) bool { return o.Name == event.Op })]
		result, err := operation.Invoke(t.Context(), call(f, event.As), bytes.ReplaceAll(input, []byte("$session"), []byte(session)))
		check(t, err)
		if started, ok := result.(work.Started); ok {
			session = started.SessionID
		}
	}
}

// raiseAlerts fills the year, with enough in this month for a recommendation.
func raiseAlerts(t *testing.T, f *projecttest.Fixture) {
	var alerts []alert.Alert
	for back, n := range []int{9, 14, 11, 19, 23, 17, 31, 26, 12, 4} {
		for i := range n {
			a := alert.Alert{ID: alert.NewID(), At: alert.MonthStart(time.Now()).AddDate(0, -back, 0), Resolved: i%4 > 0, Person: i%8 == 0}
			a.Rule, a.Action = []string{"no-db-from-handlers", "mail-stands-alone", "no-db-from-handlers", "no-cycles"}[i%4], alert.Warned
			if i%2 == 0 {
				a.Action = alert.Blocked
			}
			alerts = append(alerts, a)
		}
	}
	check(t, alert.Save(t.Context(), f.Open(), alerts))
}

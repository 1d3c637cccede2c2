package change_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/project/projecttest"
)

type fixture struct {
	*projecttest.Fixture
	t *testing.T
}

func newFixture(t *testing.T, archive string) fixture { return fixture{projecttest.New(t, archive), t} }

// try proposes operations that are given as JSON.
func (f fixture) try(operations string) (change.Proposed, error) {
	f.t.Helper()
	draft := change.Draft{Reason: "It is needed.", Author: "agent"}
	if err := json.Unmarshal([]byte(operations), &draft.Operations); err != nil {
		f.t.Fatal(err)
	}
	return change.Propose(f.t.Context(), f.Open(), draft)
}

func (f fixture) propose(operations string) string {
	f.t.Helper()
	proposed, err := f.try(operations)
	if err != nil {
		f.t.Fatal(err)
	}
	return proposed.Request.ID
}

func (f fixture) approve(id, branch string) error {
	_, err := change.Approve(f.t.Context(), f.Open(), id, "Test", branch)
	return err
}

func (f fixture) read(file string) string {
	data, _ := os.ReadFile(filepath.Join(f.Root, file))
	return string(data)
}

package team_test

import (
	"encoding/json"
	"testing"

	"abumi/internal/base/golden"
	"abumi/internal/core/team"
)

func TestSchema(t *testing.T) {
	data, err := json.MarshalIndent(team.Schema(), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	golden.Check(t, "../../../schemas/team.json", append(data, '\n'))
}

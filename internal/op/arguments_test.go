package op

import (
	"fmt"
	"testing"
)

func TestArgumentsAreTakenAsMeantOrRefusedWithTheRemedy(t *testing.T) {
	type input struct {
		Task  string   `json:"task,omitempty"`
		Files []string `json:"files,omitempty"`
		Limit int      `json:"limit,omitempty"`
		All   bool     `json:"all,omitempty"`
	}
	schema, err := inputSchema[input]().Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	for arguments, want := range map[string]string{
		`{"task": "7", "limit": "3", "all": "true"}`: "{7 [] 3 true}",
		`{"files": "[\"a\", \"b\"]", "task": null}`:  "{ [a b] 0 false}",
		`{"files": "[id].ts"}`:                       "{ [[id].ts] 0 false}",
		`{"limit": 1.5, "task": 5}`:                  "tool: limit must be an integer, not a number; task must be a string, not an integer",
		`{"files": [null], "all": "yes"}`:            "tool: all must be a boolean, not a string; files[0] must be a string, not null",
		`{"limt": 1}`:                                `tool: unknown argument "limt": did you mean "limit"?`,
		`[]`:                                         "tool: the arguments must be one JSON object: this is an array",
	} {
		var in input
		err := decodeArguments("tool", schema, []byte(arguments), nil, &in)
		got := fmt.Sprint(in)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s gives %s, want %s", arguments, got, want)
		}
	}
}

package claude

import (
	"encoding/json"
	"testing"

	"abumi/internal/adapter/client"
)

func TestNotebookEdit(t *testing.T) {
	const before = `{"cells":[{"id":"a","cell_type":"markdown","source":"one"},{"cell_type":"code","source":["two"]}]}`
	const one, two = `{"cell_type":"markdown","id":"a","source":"one"}`, `{"cell_type":"code","source":["two"]}`
	const added = `{"cell_type":"code","metadata":{},"source":["x"]}`
	for args, want := range map[string]string{
		`{"cell_id":"a","cell_type":"code","new_source":"x\ny"}`: `{"cell_type":"code","id":"a","source":["x\n","y"]},` + two,
		`{"cell_id":"cell-1","edit_mode":"delete"}`:              one,
		`{"cell_id":"a","edit_mode":"insert","new_source":"x"}`:  one + "," + added + "," + two,
		`{"edit_mode":"insert","new_source":"x"}`:                added + "," + one + "," + two,
		`{"cell_id":"cell-9","new_source":"x"}`:                  one + "," + two,
	} {
		after, _ := notebookEdit(client.AsObject(args)).After([]byte(before))
		if got, err := json.Marshal(client.AsObject(string(after))["cells"]); err != nil || string(got) != "["+want+"]" {
			t.Errorf("%s gives %s (%v), want [%s]", args, got, err, want)
		}
	}
}

package verdicts

import (
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func TestEachRewrittenRecordLoads(t *testing.T) {
	for _, sub := range subjects() {
		written, err := records.ReadFile("records/" + sub.name + ".txtar")
		dir := t.TempDir()
		if err == nil {
			err = txtar.Write(txtar.Parse(written), dir)
		}
		if err != nil {
			t.Fatal(err)
		}
		if rec, _, err := open(dir); err != nil || len(rec.Rules) == 0 {
			t.Errorf("%s has no rules: %v", sub.name, err)
		}
	}
}

package adr

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/core/tree"
)

func TestRestateLeavesNoOldStatus(t *testing.T) {
	for before, want := range map[string]string{
		"---\nstatus: accepted\n---\n# A\n\n## Status\n\nAccepted\n": "---\nstatus: superseded by ADR-0002\n---\n# A\n\n## Status\n\nSuperseded by ADR-0002\n",
		"---\nstatus: 採用\n---\n# あ\n\n- ステータス: 採用\n":                 "---\nstatus: 置換済み（ADR-0002 により置換）\n---\n# あ\n\n- ステータス: 置換済み（ADR-0002 により置換）\n",
		"---\nstatus: accepted\n---\n# A\n\nIt is accepted.\n":       "---\nstatus: superseded by ADR-0002\n---\n# A\n\nIt is accepted.\n",
	} {
		log := Open(tree.Memory(map[string]string{"adr/0001-a.md": before, "adr/0002-b.md": "# B\n"}), []string{"adr"})
		all, err := log.All()
		if err != nil {
			t.Fatal(err)
		}
		got, err := log.Restate(all[0], Superseded, all[1])
		if diff := cmp.Diff(want, string(got)); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
}

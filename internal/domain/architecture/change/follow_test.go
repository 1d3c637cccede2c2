package change_test

import (
	"strings"
	"testing"

	"abumi/internal/domain/architecture/change"
)

func TestAMoveIsFollowedInFrontMatter(t *testing.T) {
	f := newFixture(t, handWritten+"-- docs/adr/0003-old.md --\n---\nelements: [shop.legacy.jobs, mail, legacy] # ties\n---\n# Old\n")
	id := f.propose(`[{"op": "add_decision", "title": "New", "text": "So.", "elements": ["legacy"]}, {"op": "move_element", "element": "legacy", "to": "attic"}]`)
	if err := f.approve(id, ""); err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]string{"0003-old.md": "elements: [attic.jobs, mail, attic] # ties\n", "0004-new.md": "elements: [attic]\n"} {
		if got := f.read("docs/adr/" + file); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", file, want, got)
		}
	}
}

func TestAReviewShowsTheProposersTextAsText(t *testing.T) {
	f := newFixture(t, handWritten)
	review, err := change.Show(t.Context(), f.Open(), f.propose(`[{"op": "remove_rule", "rule": "quiet", "why": "@all <!--"}]`))
	if want := "- ` Remove the rule quiet (@all <!--) `\n"; err != nil || !strings.Contains(review.Markdown(), want) {
		t.Errorf("%v\n%s", err, review.Markdown())
	}
}

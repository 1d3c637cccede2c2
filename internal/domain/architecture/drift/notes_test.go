package drift_test

import (
	"strings"
	"testing"

	"abumi/internal/base/text"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/architecture/drift"
	"abumi/internal/domain/project/projecttest"
)

func TestADecisionIsToldWhatBecameOfItsCode(t *testing.T) {
	f := projecttest.New(t, `
-- a/x.py --
X = 1
-- b/y.py --
Y = 1
-- c/long_gone.py --
-- c/z.py --
-- .abumi/model.yaml --
elements:
  a:
    code:
      - a/** # ours
  b: {code: b/**}
  c: {code: c/**}
-- docs/adr/0001-a.md --
---
elements: [b]
files: [a/**]
---
# Keep it small

See [it](../../a/x.py), b/y.py and c/long_gone.py.
`)
	f.Git("rm", "--quiet", "c/long_gone.py")
	f.Commit("Before the range")
	f.Git("mv", "a", "new")
	f.Git("rm", "--quiet", "-r", "b")
	f.Commit("In the range")
	const note = "Note in docs/adr/0001-a.md that "
	approve := func(ask drift.Ask, want ...string) {
		t.Helper()
		request := propose(t, f, ask).Request
		expect(t, text.Strings(request.Operations), want...)
		if _, err := change.Approve(t.Context(), f.Open(), request.ID, "Test", ""); err != nil {
			t.Fatal(err)
		}
	}
	approve(drift.Ask{Range: "HEAD~1"}, "Follow the code of a from a/** to new/**", "Remove the element b",
		note+"b is gone", note+"a/** is now new/**", note+"a/x.py is now new/x.py", note+"b/y.py is gone")
	approve(drift.Ask{}, note+"c/long_gone.py is gone")
	if report := measure(t, f); report.Score != 100 {
		t.Error(report.Markdown())
	}
	for _, want := range []string{"+      - new/** # ours", "+files: [new/**]", "\n See [it](../../a/x.py), b/y.py and"} {
		if diff := f.Git("diff"); !strings.Contains(diff, want) {
			t.Errorf("%q is not in\n%s", want, diff)
		}
	}
}

package change_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"abumi/internal/base/fault"
	"abumi/internal/core/model"
	"abumi/internal/core/rule"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/project/projecttest"
)

const (
	describeStore = `{"op": "change_element", "element": "store", "description": "Queries"}`
	addDecision   = `{"op": "add_decision", "title": "Use a pool", "text": "One pool a process."}`
)

func (f fixture) edit(file, old, replacement string) {
	f.Write("-- " + file + " --\n" + strings.Replace(f.read(file), old, replacement, 1))
}

func TestOnlyAnEditToWhatItTouchesMakesADraftStale(t *testing.T) {
	f := newFixture(t, projecttest.Shop)
	operations := "[" + addDecision + "," + describeStore + `, {"op": "change_rule", "rule": "no-db-from-handlers", "severity": "low"}]`
	id := f.propose(operations)
	f.edit(rule.File, "from: shop.gateway.handlers", "from: shop.gateway")
	f.Commit("Widen the rule")
	if review, err := change.Show(t.Context(), f.Open(), id); err != nil || !strings.Contains(review.Stale, "operation 3") {
		t.Errorf("shown as %q, %v", review.Stale, err)
	}
	if err := f.approve(id, ""); fault.KindOf(err) != fault.Conflict || f.Git("status", "--porcelain") != "" {
		t.Fatalf("approval gave %v, and left %q", err, f.Git("status", "--porcelain"))
	}

	again := f.propose(operations)
	if old, _ := change.Get(t.Context(), f.Open(), id); again == id || old.Status != change.Replaced {
		t.Errorf("after a second proposal the stale one is %s", old.Status)
	}
	f.edit(model.File, "store: {kind: container,", "# Mine.\n      store: {name: DB, kind: container,")
	f.Write("-- docs/adr/0008-other.md --\n# 8. Other\n")
	if err := f.approve(again, ""); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(f.read(model.File), "# Mine.\n      store: {name: DB, kind: container, description: Queries,") || f.read("docs/adr/0009-use-a-pool.md") == "" {
		t.Errorf("approval left:\n%s\n%s", f.read(model.File), f.Git("status", "--porcelain"))
	}
}

func TestApprovalsAtOnceHaveOneEffectEach(t *testing.T) {
	f := newFixture(t, projecttest.Shop)
	ids := []string{f.propose("[" + addDecision + "," + describeStore + "]"), f.propose(`[{"op": "add_element", "element": "shop.mail"}]`)}
	var effects atomic.Int32
	var wg sync.WaitGroup
	for i := range 8 {
		p, err := f.NewHost().Open(f.Root)
		if err != nil {
			t.Fatal(err)
		}
		wg.Go(func() {
			d, err := change.Approve(t.Context(), p, ids[i%2], "Test", "")
			if err != nil {
				t.Error(err)
			} else if !d.Repeated {
				effects.Add(1)
			}
		})
	}
	wg.Wait()
	if got := f.Git("status", "--porcelain"); effects.Load() != 2 || got != " M .abumi/model.yaml\n?? docs/adr/0008-use-a-pool.md" {
		t.Errorf("%d effects:\n%s", effects.Load(), got)
	}
	if got := f.read(model.File); !strings.Contains(got, "Queries") || !strings.Contains(got, "mail:") {
		t.Errorf("an edit was lost:\n%s", got)
	}
}

func TestAFileThatCannotBeWrittenLeavesAllAsItWas(t *testing.T) {
	f := newFixture(t, "-- .abumi/model.yaml --\nelements: {store: {}}\n")
	id := f.propose("[" + describeStore + "," + addDecision + "]")
	f.Write("-- docs --\nA file where the folder should be.\n")
	if err := f.approve(id, ""); err == nil || f.Git("status", "--porcelain") != "?? docs" {
		t.Errorf("approval gave %v, and left %q", err, f.Git("status", "--porcelain"))
	}
	if request, _ := change.Get(t.Context(), f.Open(), id); request.Status != change.Open {
		t.Errorf("the request is %s", request.Status)
	}
}

func TestALinkDoesNotLeadADraftOutOfTheRecord(t *testing.T) {
	f := newFixture(t, "-- .abumi/config.yaml --\n-- ci.yaml --\nelements: {store: {}}\n")
	if err := os.Symlink("../ci.yaml", filepath.Join(f.Root, model.File)); err != nil {
		t.Fatal(err)
	}
	if _, err := f.try("[" + describeStore + "]"); fault.KindOf(err) != fault.Denied {
		t.Errorf("got %v", err)
	}
}

func TestABranchGetsOnlyTheRequestsEdits(t *testing.T) {
	f := newFixture(t, strings.ReplaceAll(projecttest.Shop, "\n-- ", "\n-- shop/"))
	f.Root = filepath.Join(f.Root, "shop")
	f.edit(model.File, "Handles all", "Uncommitted")
	status := f.Git("status", "--porcelain")
	for _, operation := range []string{describeStore, addDecision} {
		if err := f.approve(f.propose("["+operation+"]"), "record/$(new)"); err != nil {
			t.Fatal(err)
		}
	}
	diff := f.Git("diff", "main..record/$(new)")
	if !strings.Contains(diff, "Queries") || !strings.Contains(diff, "b/shop/docs/adr/0008-use-a-pool.md") || strings.Contains(diff, "Uncommitted") {
		t.Errorf("the branch has:\n%s", diff)
	}
	if got := f.Git("status", "--porcelain"); got != status {
		t.Errorf("the work tree is now %q", got)
	}
	if again, err := f.try("[" + describeStore + "]"); err != nil || !again.Repeated {
		t.Errorf("what waits on a branch was drafted again: %v", err)
	}
	if err := f.approve(f.propose(`[{"op": "add_element", "element": "mail"}]`), "--force"); fault.KindOf(err) != fault.Invalid {
		t.Errorf("an option for a branch gives %v", err)
	}
}

func TestSecretsAndMarkupStayOutOfADraft(t *testing.T) {
	f := newFixture(t, projecttest.Shop)
	id := f.propose(`[{"op": "add_decision", "title": "Pool\n# Forged", "text": "Use postgres://app:hunter2secret@db/shop\u001b[2J\n` + "```" + `"}]`)
	review, err := change.Show(t.Context(), f.Open(), id)
	if page := review.Markdown(); err != nil || strings.Contains(page, "hunter2") || strings.Contains(page, "\x1b") || strings.Contains(page, "\n# Forged") {
		t.Errorf("%v\n%s", err, page)
	}
}

package conduct_test

import (
	"strings"
	"sync"
	"testing"

	"abumi/internal/adapter/llm/llmtest"
	"abumi/internal/domain/project/projecttest"
	"abumi/internal/domain/question"
	"abumi/internal/domain/run"
)

// offered returns a run that waits to merge one new line of notes.md.
func offered(t *testing.T) (*rig, question.Question) {
	t.Helper()
	r := newRig(t, plain)
	r.Write("-- notes.md --\nold\n")
	r.Commit("Add notes")
	r.on("writer Do", write("notes.md", "team\n"))
	r.start("Write the notes")
	equal(t, "the checkout before approval", r.file("notes.md"), "old\n")
	return r, r.asks(question.Merge, "-old\n+team")
}

func TestMergesJustWhatWasShown(t *testing.T) {
	r, q := offered(t)
	r.editWorktree("notes.md", "unseen\n")
	r.Write("-- moved.md --\nsince\n")
	r.Commit("Move on")
	r.Write("-- moved.md --\ndirty\n")
	d := r.answer(q, "approve", "")
	equal(t, "status", d.Status, run.Done)
	equal(t, "files", r.file("notes.md")+r.file("moved.md"), "team\ndirty\n")
	equal(t, "head", r.Git("rev-parse", "main"), d.Merged)
	equal(t, "what was not merged", r.Git("show", d.Branch+":notes.md"), "unseen")
}

func TestMergedRunLeavesNothingBehind(t *testing.T) {
	r, q := offered(t)
	r.Git("switch", "--quiet", "--create", "elsewhere")
	d := r.answer(q, "approve", "")
	equal(t, "the other branch", r.file("notes.md"), "old\n")
	equal(t, "main", r.Git("show", "main:notes.md"), "team")
	equal(t, "branches", r.Git("branch", "--list", "abumi/*"), "")
	equal(t, "worktrees", strings.Count(r.Git("worktree", "list"), "\n"), 0)
	equal(t, "memories", len(r.memories(d.Memories)), 1)
}

func TestEditsInTheWayStopTheMerge(t *testing.T) {
	r, q := offered(t)
	r.Write("-- notes.md --\nmine\n")
	r.answer(q, "approve", "")
	equal(t, "the edit", r.file("notes.md"), "mine\n")
	r.Git("stash", "--quiet")
	r.answer(r.asks(question.Merge, "Nothing has been merged"), "approve", "")
	equal(t, "the file", r.file("notes.md"), "team\n")
}

func TestTeamResolvesAConflictWithTheTarget(t *testing.T) {
	r, q := offered(t)
	r.Write("-- notes.md --\ntheirs\n-- other.md --\nx\n")
	r.Commit("Conflict")
	r.answer(q, "approve", "")
	equal(t, "status of the checkout", r.Git("status", "--porcelain"), "")
	r.on("writer Mend", done(), write("notes.md", "both\n"))
	d := r.answer(r.asks(question.Merge, "conflicts in notes.md"), "revise", "")
	equal(t, "changes", d.Diff.Stat(), []string{"notes.md +1 -1"})
	r.answer(r.asks(question.Merge, "-theirs\n+both"), "approve", "")
	equal(t, "the file", r.file("notes.md"), "both\n")
}

func TestRewrittenTargetIsNotMerged(t *testing.T) {
	r, q := offered(t)
	r.Git("reset", "--quiet", "--hard", "HEAD~1")
	r.answer(q, "approve", "")
	d := r.answer(r.asks(question.Merge, "has been rewritten"), "reject", "")
	equal(t, "status", d.Status, run.Rejected)
	equal(t, "the work", r.Git("show", d.Branch+":notes.md"), "team")
}

func TestUncommittedRecordBindsAndIsNotMerged(t *testing.T) {
	t.Parallel()
	code, record, _ := strings.Cut(projecttest.Shop, "-- .abumi/model.yaml --")
	r := rigOn(t, projecttest.New(t, code), plain)
	r.Write("-- .abumi/model.yaml --" + record)
	r.on("writer Do", write("api/handlers/db.go", "package handlers\n\nimport _ \"database/sql\"\n"), write("notes.md", "x\n"))
	equal(t, "changes", r.start("Write").Diff.Stat(), []string{"notes.md +1 -0"})
	r.mustTell("writer", "no-db-from-handlers")
	r.answer(r.asks(question.Merge, ""), "approve", "")
	equal(t, "status of the checkout", r.Git("status", "--porcelain"), "?? .abumi/")
	equal(t, "the file", r.file("notes.md"), "x\n")
}

const sideBySide = `steps:
- {id: left, agent: writer, task: Left., needs: []}
- {id: right, agent: peer, task: Right., needs: []}
- {id: both, agent: lead, task: Both., needs: [left, right], gate: [{check: Both, run: cat left right}]}
`

func TestIndependentStepsRunSideBySide(t *testing.T) {
	r := newRig(t, sideBySide)
	var both sync.WaitGroup
	both.Add(2)
	meet := func() { both.Done(); both.Wait() }
	r.on("writer Do", after(meet, write("left", "l\n")), write("shared", "l\n"))
	r.on("peer Do", after(meet, write("right", "r\n")), write("shared", "r\n"))
	for _, second := range []string{"writer Mend", "peer Mend"} {
		r.on(second, write("shared", "l and r\n"))
	}
	d := r.start("Write")
	equal(t, "fixes", d.Retrospective.Loops, run.Loops{A: 1})
	r.answer(r.asks(question.Merge, "Both: passed"), "approve", "")
	equal(t, "files", r.file("left")+r.file("right")+r.file("shared"), "l\nr\nl and r\n")
	equal(t, "branches", r.Git("branch", "--list", "abumi/*"), "")
}

func TestBlockPausesTheOtherSteps(t *testing.T) {
	r := newRig(t, `steps:
- {id: left, agent: writer, task: Left., needs: [], gate: [{check: Never, run: "false"}]}
- {id: right, agent: peer, task: Right., needs: []}
- {id: later, agent: peer, task: Later., needs: [right]}
`)
	blocked := make(chan struct{})
	r.on("writer Mend", after(func() { close(blocked) }, done()))
	r.on("peer Do", after(func() { <-blocked }, llmtest.Say("Right.")))
	d := r.start("Write")
	q := r.asks(question.Escalation, "Never")
	if d.Steps[1].Stage == run.Finished || d.Steps[2].Stage != run.Pending {
		t.Errorf("the others went on: %v", d.Steps)
	}
	equal(t, "status", r.answer(q, "accept", "").Status, run.Done)
}

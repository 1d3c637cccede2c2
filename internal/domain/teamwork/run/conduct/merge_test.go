package conduct_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"abumi/internal/adapter/llm/llmtest"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/project/projecttest"
	"abumi/internal/domain/server/upkeep"
	"abumi/internal/domain/teamwork/run"
	"abumi/internal/op"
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
	there, err := r.Host.Open(filepath.Join(r.Env["ABUMI_HOME"], "runs", r.id))
	r.check(err)
	_, err = os.Stat(there.CacheDir())
	r.check(err)
	d := r.answer(q, "approve", "")
	equal(t, "the other branch", r.file("notes.md"), "old\n")
	equal(t, "main", r.Git("show", "main:notes.md"), "team")
	equal(t, "branches", r.Git("branch", "--list", "abumi/*"), "")
	equal(t, "worktrees", strings.Count(r.Git("worktree", "list"), "\n"), 0)
	_, err = os.Stat(there.CacheDir())
	equal(t, "its caches are gone", os.IsNotExist(err), true)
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

func TestMergeNeedsNoModelAndNamesNoTask(t *testing.T) {
	r, q := offered(t)
	delete(r.Env, "ABUMI_LLM_URL")
	r.Write("-- moved.md --\nsince\n")
	r.Commit("Move on")
	equal(t, "status", r.answer(q, "approve", "").Status, run.Done)
	if log := r.Git("log", "--format=%B"); strings.Contains(log, "Write the notes") || strings.Contains(log, "has done") || !strings.Contains(log, r.id) {
		t.Errorf("the messages are\n%s", log)
	}
}

func TestSteeringLosesNoAnswer(t *testing.T) {
	answerAndSteer := func(t *testing.T, option string) *rig {
		t.Helper()
		r, q := offered(t)
		_, err := op.AnswerQuestion.Run(t.Context(), r.call(), op.AnswerInput{ID: q.ID, Option: option, Note: "Too long."})
		r.check(err)
		r.steer("", "Use plain words.")
		r.goOn()
		return r
	}
	t.Run("revise", func(t *testing.T) {
		r := answerAndSteer(t, "revise")
		r.mustTell("writer", "Too long.")
		r.mustTell("writer", "Use plain words.")
	})
	t.Run("reject", func(t *testing.T) { equal(t, "status", answerAndSteer(t, "reject").show().Status, run.Rejected) })
}

func TestRetentionSparesWorkThatIsNotMerged(t *testing.T) {
	projecttest.OnBoth(t, projecttest.Shop, func(t *testing.T, f *projecttest.Fixture) {
		r := rigOn(t, f, plain)
		var ids []string
		for _, option := range []string{"approve", "reject", ""} {
			r.on("writer Do", write("notes.md", option+"\n"))
			if ids = append(ids, r.start("Write").ID); option != "" {
				r.answer(r.asks(question.Merge, ""), option, "")
			}
			r.Advance(time.Hour)
		}
		db, err := r.Host.Store(t.Context())
		r.check(err)
		r.check(upkeep.Set(t.Context(), db, upkeep.Retention{upkeep.Runs: 30}))
		for days, want := range []int64{0, 1} {
			pruned, err := upkeep.Prune(t.Context(), db, r.Host.Now().AddDate(0, 0, 29+2*days))
			r.check(err)
			equal(t, "dropped", pruned[upkeep.Runs], want)
		}
		left, err := run.List(t.Context(), r.Open(), 10)
		r.check(err)
		equal(t, "left", []string{left.Runs[1].ID, left.Runs[0].ID}, ids[1:])
		status, err := db.Status(t.Context())
		r.check(err)
		equal(t, "questions", status.Rows["questions"], 2)
	})
}

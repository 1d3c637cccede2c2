package conduct_test

import (
	"net/http"
	"strings"
	"testing"

	"abumi/internal/adapter/llm/llmtest"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/teamwork/run"
	"abumi/internal/op"
)

func (r *rig) resume() run.Detail {
	r.t.Helper()
	_, err := op.ResumeRun.Run(r.t.Context(), r.call(), op.RunInput{ID: r.id})
	r.check(err)
	return r.goOn()
}

func TestEditsAfterAFailureStay(t *testing.T) {
	r := newRig(t, plain)
	r.on("writer Do", write("a", "1\n"), llmtest.Raw(http.StatusUnauthorized, nil, "no"), write("c", "3\n"))
	equal(t, "status", r.start("Write").Status, run.Failed)
	r.editWorktree("b", "2\n")
	equal(t, "changes", r.resume().Diff.Stat(), []string{"a +1 -0", "b +1 -0", "c +1 -0"})
}

func TestEditsAreCheckedAgain(t *testing.T) {
	const clean = `{check: Clean, run: test ! -e junk}`
	t.Run("at a person's check", func(t *testing.T) {
		r := newRig(t, gated(clean+", {check: Seen, person: true}"))
		r.start("Write")
		r.editWorktree("junk", "")
		r.answer(r.asks(question.Gate, "Seen"), "pass", "")
		r.asks(question.Escalation, `fails "Clean"`)
	})
	t.Run("after the gate", func(t *testing.T) {
		r := newRig(t, "steps:\n- {id: draft, agent: writer, task: Write., review: peer, gate: ["+clean+"]}\n")
		r.on("peer Review", escalation("goal"))
		r.start("Write")
		r.editWorktree("junk", "")
		r.answer(r.asks(question.Escalation, "Which way?"), "1", "")
		r.asks(question.Escalation, `fails "Clean"`)
	})
	t.Run("after a check has stopped the run", func(t *testing.T) {
		r := newRig(t, gated(clean+", {check: There, run: test -e junk, onFailure: stop}"))
		equal(t, "status", r.start("Write").Status, run.Failed)
		r.editWorktree("junk", "")
		r.resume()
		r.asks(question.Escalation, `fails "Clean"`)
	})
}

func TestEditsOutlastCatchingUp(t *testing.T) {
	r, q := offered(t)
	r.Write("-- notes.md --\ntheirs\n")
	r.Commit("Conflict")
	r.answer(q, "approve", "")
	r.editWorktree("mine.md", "mine\n")
	r.on("writer Mend", write("notes.md", "both\n"))
	d := r.answer(r.asks(question.Merge, "conflicts in notes.md"), "revise", "")
	equal(t, "changes", d.Diff.Stat(), []string{"mine.md +1 -0", "notes.md +1 -1"})
}

func TestWrittenFileIsWorkEvenIfGitIgnoresIt(t *testing.T) {
	r := newRig(t, gated("{check: Built, run: touch out/litter}"))
	r.Write("-- .gitignore --\nout/\n")
	r.Commit("Ignore")
	r.on("writer Do", write("out/report.md", "x\n"))
	equal(t, "changes", r.start("Write").Diff.Stat(), []string{"out/report.md +1 -0"})
}

func TestDiffOfAWithheldFileReachesNoReviewer(t *testing.T) {
	r := newRig(t, "context: {prices: {files: prices.md}}\n"+plain)
	const crew = ".abumi/teams/crew.yaml"
	r.Write("-- " + crew + " --\n" + strings.Replace(r.file(crew), "Finds gaps.", "Finds gaps., context: {forbidden: [prices]}", 1) +
		"-- .abumi/policy.yaml --\nrules:\n  pay: {deny: {read: pay.md, agent: checker}, reason: It is private.}\n" +
		"-- prices.md --\nwombat-4711\n-- pay.md --\nnumbat-0815\n")
	r.Commit("Add prices")
	r.on("writer Do", write("prices.md", "none\n"), write("pay.md", "none\n"), write("open.md", "quokka\n"))
	r.start("Write")
	r.mustTell("checker", "+quokka")
	equal(t, "the old lines were sent", r.told("checker", "wombat-4711") || r.told("checker", "numbat-0815"), false)
	r.asks(question.Merge, "-wombat-4711")
}

func TestResumingGetsPastAFailureThatTheJournalHolds(t *testing.T) {
	r := newRig(t, plain)
	cutOff := llmtest.Raw(http.StatusOK, nil, `{"choices": [{"message": {"role": "assistant", "content": "Half"}, "finish_reason": "length"}]}`)
	r.on("writer Do", write("a", "1\n"), cutOff, cutOff, cutOff)
	d := r.start("Write")
	if d.Status != run.Failed || !strings.Contains(d.Reason, "3 times in a row") || d.Cost.ToolCalls != 1 {
		t.Fatalf("the run is\n%s", d.Markdown())
	}
	r.resume()
	r.asks(question.Merge, "a +1")
}

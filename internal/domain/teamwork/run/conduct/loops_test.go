package conduct_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"abumi/internal/adapter/llm/llmtest"
	"abumi/internal/base/text"
	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/status/overview"
	"abumi/internal/domain/teamwork/run"
	"abumi/internal/op"
)

const (
	plain    = "steps:\n- {id: draft, agent: writer, task: Write.}\n"
	reviewed = "steps:\n- {id: draft, agent: writer, task: Write., review: peer}\n"
	ending   = "checker Review, lead Decide"
)

func gated(checks string) string {
	return "steps:\n- {id: draft, agent: writer, task: Write., gate: [" + checks + "]}\n"
}

func TestAgentFixesItsOwnGate(t *testing.T) {
	r := newRig(t, "phases: {writing: {goal: Write.}}\n"+gated(`{check: It is there, run: "touch litter; cat notes.md", expect: ^good$}`))
	r.on("writer Mend", write("notes.md", "bad\n"), done(), write("notes.md", "good\n"), done())
	d := r.start("Write the notes")
	r.took("writer Do, writer Mend, writer Mend, " + ending)
	r.mustTell("writer", "does not match")
	equal(t, "loops", d.Steps[0].Loops, run.Loops{A: 2})
	equal(t, "catches", d.Retrospective.Gates, []run.Catch{{Step: "draft", Check: "It is there", Runs: 3, Caught: 2}})
	equal(t, "changes", d.Diff.Stat(), []string{"notes.md +1 -0"})
	equal(t, "phase", d.Phase, "writing")
	if flags := d.Retrospective.Flags; len(flags) != 1 || !strings.HasPrefix(flags[0], "No escalation") {
		t.Errorf("flags: %q", flags)
	}
	alerts, err := alert.Between(t.Context(), r.Open(), d.StartedAt, d.StartedAt.AddDate(0, 0, 1))
	r.check(err)
	if len(alerts) != 2 || alerts[0].Phase != "writing" || alerts[0].Action != alert.Blocked || !alerts[0].ResolvedAlone() {
		t.Errorf("alerts: %+v", alerts)
	}
}

func TestSpentLoopAGoesUpToAPerson(t *testing.T) {
	r := newRig(t, gated(`{check: Never, run: "false"}, {check: It reads well, judge: [Clear]}`))
	// Even an inspector who thinks it light cannot keep a spent loop from a person.
	r.on("checker Assess", llmtest.SayJSON(map[string]any{"grave": false, "advice": "Try harder."}))
	const round = "writer Mend, writer Mend, writer Mend, checker Assess, lead Report"
	r.start("Write")
	r.took("writer Do, " + round)
	r.answer(r.asks(question.Escalation, "Try harder."), "retry", "Look at the Makefile.")
	r.took("writer Mend, " + round)
	r.mustTell("writer", "Look at the Makefile.")
	d := r.answer(r.asks(question.Escalation, "after 3 fixes"), "accept", "")
	r.took("checker Judge, " + ending)
	equal(t, "status", d.Status, run.Done)
	equal(t, "result", d.Steps[0].Gate[0].Result, run.Accepted)
	equal(t, "causes", causes(d), "[loop-spent loop-spent]")
}

func TestSeriousFailure(t *testing.T) {
	r := newRig(t, gated(`{check: Safe, run: "false", onFailure: escalate}`))
	r.on("checker Assess", llmtest.SayJSON(map[string]any{"grave": false, "advice": "Rename it."}))
	r.start("Write")
	r.took("writer Do, checker Assess, writer Mend, checker Assess, lead Report")
	r.mustTell("writer", "Rename it.")
	d := r.answer(r.asks(question.Escalation, "beyond the writer"), "stop", "")
	equal(t, "status", d.Status, run.Cancelled)
	equal(t, "causes", causes(d), "[serious-failure]")
}

func TestCheckStopsTheRunUntilItIsResumed(t *testing.T) {
	r := newRig(t, gated(`{check: Signed, run: test -f signature, onFailure: stop}`))
	d := r.start("Write")
	r.took("writer Do")
	equal(t, "status", d.Status, run.Failed)
	r.editWorktree("signature", "by hand\n")
	_, err := op.ResumeRun.Run(t.Context(), r.call(), op.RunInput{ID: r.id})
	r.check(err)
	r.goOn()
	r.took(ending)
	r.asks(question.Merge, "+by hand")
}

func TestPeerReviewsTwiceAndThenTheProducerStepsIn(t *testing.T) {
	r := newRig(t, reviewed)
	r.on("peer Review", remarks("draft block It is wrong."), remarks("draft block It is still wrong."))
	d := r.start("Write")
	r.took("writer Do, peer Review, writer Mend, peer Review, lead Report")
	r.mustTell("writer", "BLOCK from peer: It is wrong.")
	equal(t, "blocked", d.Steps[0].Blocked, true)
	d = r.answer(r.asks(question.Escalation, "It is still wrong."), "accept", "")
	r.took(ending)
	equal(t, "loops", d.Steps[0].Loops, run.Loops{B: 2})
}

func TestWarnIsFixedAndConfirmedBeforeTheNextStep(t *testing.T) {
	r := newRig(t, reviewed+"- {id: polish, agent: peer, task: Polish.}\n")
	r.on("peer Review", remarks("draft warn It is vague."))
	r.on("checker Confirm", judged(false))
	r.start("Write")
	r.took("writer Do, peer Review, writer Mend, peer Review, checker Confirm, writer Mend, checker Confirm, peer Do, " + ending)
	r.mustTell("checker", "It is vague.")
	r.mustTell("peer", "writer has done draft")
}

func TestGateSeverities(t *testing.T) {
	r := newRig(t, gated(`{check: Nice, run: "false", severity: suggest}, {check: Tidy, run: test -f tidy, severity: warn}`))
	r.on("writer Mend", write("tidy", "x"), done())
	r.start("Write")
	r.took("writer Do, writer Mend, writer Mend, checker Confirm, " + ending)
	r.asks(question.Merge, "Nice: FAILED (SUGGEST)")
}

func TestSuggestIsTheOwnersChoiceAndTheProducerMayOverrule(t *testing.T) {
	r := newRig(t, reviewed)
	r.on("peer Review", remarks("draft suggest Add an example."))
	r.on("writer Mend", llmtest.Say("I leave it."))
	overrule := llmtest.SayJSON(map[string]any{"approve": true, "summary": "Nearly.", "overrule": []any{map[string]string{"step": "draft", "instruction": "Do add it."}}})
	r.on("lead Decide", overrule, overrule)
	r.start("Write")
	r.took("writer Do, peer Review, writer Mend, " + ending + ", writer Mend, lead Decide")
	r.mustTell("lead", "I leave it.")
	r.mustTell("writer", "Do add it.")
	r.asks(question.Escalation, "does not approve")
}

func TestWholeIsReviewedOnce(t *testing.T) {
	r := newRig(t, plain+"- {id: index, agent: peer, task: Index.}\n")
	r.on("checker Review", remarks("index warn A gap.", "draft block A contradiction."))
	r.on("lead Decide", llmtest.SayJSON(map[string]any{"approve": false, "summary": "The gap remains."}))
	d := r.start("Write")
	r.took("writer Do, peer Do, checker Review, writer Mend, peer Mend, checker Confirm, lead Decide")
	equal(t, "loops", d.Retrospective.Loops, run.Loops{C: 2})
	d = r.answer(r.asks(question.Escalation, "The gap remains."), "retry", "")
	r.took("peer Mend, lead Decide")
	equal(t, "status", d.Status, run.Done)
}

func TestUnreadableVerdictIsNeverAPass(t *testing.T) {
	for turn, steps := range map[string]string{
		"checker Judge": gated(`{check: Good, judge: [Clear]}`), "peer Review": reviewed, "checker Review": plain, "lead Decide": plain,
	} {
		for name, reply := range map[string]string{"prose": "Looks good, PASS.", "empty": "{}"} {
			t.Run(turn+" "+name, func(t *testing.T) {
				r := newRig(t, steps)
				r.on(turn, slices.Repeat([]llmtest.Step{llmtest.Say(reply)}, 3)...)
				equal(t, "causes", causes(r.start("Write")), "[unreadable-verdict]")
				equal(t, "status", r.answer(r.asks(question.Escalation, "cannot be read"), "retry", "").Status, run.Done)
			})
		}
	}
}

func TestPersonAndConformanceChecks(t *testing.T) {
	r := newRig(t, gated(`{check: Legal agrees, person: true}, {check: It fits, conformance: true}`))
	r.on("writer Do", write("notes.md", "draft\n"), done())
	r.start("Write")
	// What a person writes by hand passes no guard, so only the gate can find it.
	r.editWorktree("api/handlers/db.go", "package handlers\n\nimport _ \"database/sql\"\n")
	r.on("writer Mend", done(), llmtest.Call("delete_file", map[string]string{"path": "api/handlers/db.go"}), done())
	r.answer(r.asks(question.Gate, "+draft"), "fail", "Name the licence.")
	r.mustTell("writer", "Name the licence.")
	r.mustTell("writer", "no-db-from-handlers")
	r.answer(r.asks(question.Gate, "Legal agrees"), "pass", "")
	r.took("writer Do, writer Mend, writer Mend, " + ending)
	r.asks(question.Merge, "It fits: passed")
}

func TestDebateIsBoundedAndRemembered(t *testing.T) {
	r := newRig(t, "steps:\n- {id: argue, agent: lead, task: Decide., debate: {between: [writer, peer], rounds: 2}}\n")
	r.on("writer Argue", llmtest.Call("take_note", map[string]string{"text": "a passing thought"}), llmtest.Say("Queues lose nothing."))
	want := run.Conclusion{Conclusion: "Use a queue for orders.", Reasons: []string{"It loses nothing."}, Objections: []string{"It is slower."}, Rejected: []string{"Polling."}, Open: []string{"Its cost."}}
	r.on("lead Conclude", llmtest.SayJSON(want))
	d := r.start("Queue or poll?")
	r.took("writer Argue, peer Argue, writer Argue, peer Argue, lead Conclude, " + ending)
	r.mustTell("peer", "Queues lose nothing.")
	r.mustTell("peer", "a passing thought")
	equal(t, "status", d.Status, run.Done)
	equal(t, "conclusions", d.Conclusions, []run.Conclusion{want})
	kept := r.memories(d.Memories)[0]
	if kept.Verified != nil || kept.Grounds.Evidence[0] != "It loses nothing." || kept.Grounds.Objections[0].Text != "It is slower." {
		t.Errorf("the memory is %+v", kept)
	}
	notes, err := run.Entries(t.Context(), r.Open(), r.id, run.Note)
	r.check(err)
	equal(t, "notes", len(notes), 0)
}

func TestWhatFailedIsRememberedAsAPitfall(t *testing.T) {
	r := newRig(t, plain)
	lesson := run.Conclusion{Conclusion: "The generator drops comments.", Kind: memory.Pitfall}
	r.on("lead Decide", llmtest.SayJSON(map[string]any{"approve": true, "summary": "Done.", "conclusions": []run.Conclusion{lesson}}))
	equal(t, "kind", r.memories(r.start("Write").Memories)[0].Kind, memory.Pitfall)
}

func TestGatesThatKeepFailingGetARecommendation(t *testing.T) {
	r := newRig(t, plain+`- {id: index, agent: peer, task: Index., gate: [{check: Never, run: "false"}, {check: Tidy, run: "false", severity: warn}]}`+"\n")
	r.start("Write")
	advice := func() string {
		month, err := alert.Propose(t.Context(), r.Open(), "", "ana")
		r.check(err)
		equal(t, "drafts", len(month.Drafts), 0)
		return strings.Join(text.Strings(month.Recommendations), "\n")
	}
	const earlier = `[gate] crew/index "Never": it blocked %d times, so catch its cause earlier, with a check in the gate of step draft, in .abumi/teams/crew.yaml:7`
	equal(t, "after 4 failures", advice(), fmt.Sprintf(earlier, 4))
	r.answer(r.asks(question.Escalation, "Never"), "retry", "")
	equal(t, "after 8", advice(), fmt.Sprintf(earlier, 8)+"\n"+`[gate] crew/index "Tidy": it warned 8 times, so give it severity: block, in .abumi/teams/crew.yaml:8`)
	inbox, err := overview.Waiting(t.Context(), r.Open())
	r.check(err)
	equal(t, "to draft", len(inbox.Recommendations), 0)

	const crew = ".abumi/teams/crew.yaml"
	r.Write("-- " + crew + " --\n" + strings.Replace(r.file(crew), ", severity: warn", "", 1))
	equal(t, "once it blocks", advice(), fmt.Sprintf(earlier, 8))
}

func TestAlertsCarryTheirPhase(t *testing.T) {
	r := newRig(t, "phases: {writing: {goal: Write.}}\n"+plain)
	r.on("writer Do", write("api/handlers/db.go", "package handlers\n\nimport _ \"database/sql\"\n"))
	d := r.start("Write")
	const config = ".abumi/config.yaml"
	r.Write("-- " + config + " --\n" + r.file(config) + "phases: {planning: {goal: Plan.}}\n")
	r.check(alert.Save(t.Context(), r.Open(), []alert.Alert{{ID: alert.NewID(), At: d.StartedAt.AddDate(0, 0, 1)}}))
	alerts, err := alert.Between(t.Context(), r.Open(), d.StartedAt.AddDate(0, 0, -1), d.StartedAt.AddDate(0, 0, 2))
	if r.check(err); len(alerts) != 2 || alerts[0].Phase != "writing" || alerts[1].Phase != "planning" {
		t.Errorf("the alerts are %+v", alerts)
	}
}

package conduct_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"abumi/internal/adapter/llm/llmtest"
	"abumi/internal/base/fault"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/teamwork/run"
	"abumi/internal/op"
)

func escalation(condition string) llmtest.Step {
	return llmtest.Call("escalate", map[string]any{"condition": condition, "question": "Which way?", "context": "It forks.", "options": []string{"Go left.", "Go right."}})
}

func TestEachConditionReachesAPerson(t *testing.T) {
	r := newRig(t, plain)
	conditions := []string{"design", "schedule", "budget", "goal", "personal-data"}
	for _, c := range conditions {
		r.scripts["writer Do"] = append(r.scripts["writer Do"], escalation(c))
	}
	d := r.start("Write")
	for _, c := range conditions {
		d = r.answer(r.asks(question.Escalation, "about: "+c), "2", "")
	}
	r.mustTell("writer", "They decided: Go right.")
	r.mustTell("checker", "They decided: Go right.")
	equal(t, "causes", causes(d), "[design schedule budget goal personal-data]")
	if flags := d.Retrospective.Flags; d.Status != run.Done || len(flags) != 1 || !strings.HasPrefix(flags[0], "Too many") {
		t.Errorf("it is %s, with the flags %q", d.Status, flags)
	}
}

func TestLimitsReachAPerson(t *testing.T) {
	for _, limit := range []string{"tokens: 30", "toolCalls: 2"} {
		t.Run(limit, func(t *testing.T) {
			r := newRig(t, "limits: {"+limit+"}\n"+plain)
			r.on("writer Do", write("a", "1"), write("b", "2"), write("c", "3"))
			d := r.start("Write")
			equal(t, "causes", causes(d), "[budget]")
			equal(t, "work so far", d.Diff.Files[0].Path, "a")
			for range 5 {
				if q := d.Open()[0]; q.Kind == question.Escalation {
					d = r.answer(q, "extend", "")
				}
			}
			r.asks(question.Merge, "a +1")
		})
	}
}

func TestTimeReachesAPerson(t *testing.T) {
	r := newRig(t, plain)
	r.queue("Write")
	claim, state, err := run.Take(t.Context(), r.Open(), r.id)
	r.check(err)
	state.Cost.Seconds = 3600
	r.check(claim.Save(t.Context(), func(context.Context) (*run.State, error) { return &state, nil }))
	claim.Release()
	equal(t, "status", r.show().Status, run.Interrupted)
	equal(t, "causes", causes(r.goOn()), "[schedule]")
	r.took("")
	equal(t, "status", r.answer(r.asks(question.Escalation, "its time"), "extend", "").Status, run.Done)
}

func TestPolicyHoldsUpAGatesCommand(t *testing.T) {
	r := newRig(t, gated(`{check: Clean, run: 'echo "key=$ABUMI_LLM_KEY."', expect: 'key=\.'}`))
	r.Env["ABUMI_LLM_KEY"] = "the-key"
	r.Write("-- .abumi/policy.yaml --\nrules:\n  echoes: {ask: {command: echo}, reason: It is loud.}\n")
	r.start("Write")
	d := r.answer(r.asks(question.Policy, "echo"), "allow", "")
	r.took("writer Do, " + ending)
	equal(t, "status", d.Status, run.Done)
}

func TestSteering(t *testing.T) {
	const two = plain + "- {id: index, agent: peer, task: Index., gate: [{check: Good, judge: [Clear]}]}\n"
	t.Run("reaches the next reasoning step", func(t *testing.T) {
		r := newRig(t, two)
		r.on("writer Do", after(func() { r.steer("writer", "Be brief.") }, write("a", "1")))
		r.start("Write")
		r.took("writer Do, peer Do, checker Judge, " + ending)
		r.mustTell("writer", "Be brief.")
		equal(t, "told to another", r.told("peer", "Be brief."), false)
	})
	t.Run("holds a gate that is not yet passed, and waits for the next loop after one that is", func(t *testing.T) {
		r := newRig(t, two)
		r.on("checker Judge", after(func() { r.steer("", "Be brief.") }, judged(true)))
		r.start("Write")
		r.took("writer Do, peer Do, checker Judge, peer Mend, checker Judge, checker Review, writer Mend, lead Decide")
		r.mustTell("writer", "Be brief.")
	})
	t.Run("takes back the offer", func(t *testing.T) {
		r := newRig(t, plain)
		r.on("writer Do", write("a", "1"))
		r.start("Write")
		stale := r.asks(question.Merge, "+1")
		r.steer("", "Make it two.")
		if _, err := op.AnswerQuestion.Run(t.Context(), r.call(), op.AnswerInput{ID: stale.ID, Option: "approve"}); fault.KindOf(err) != fault.Conflict {
			t.Errorf("approving the old offer gave %v", err)
		}
		r.on("writer Mend", write("a", "2"))
		r.goOn()
		r.asks(question.Merge, "+2")
	})
	t.Run("is not lost between the approval and the merge", func(t *testing.T) {
		r := newRig(t, plain)
		r.on("writer Do", write("a", "1"))
		r.start("Write")
		_, err := op.AnswerQuestion.Run(t.Context(), r.call(), op.AnswerInput{ID: r.asks(question.Merge, "").ID, Option: "approve"})
		r.check(err)
		r.steer("checker", "Look again.")
		r.goOn()
		r.mustTell("checker", "Look again.")
		r.asks(question.Merge, "")
		equal(t, "merged", r.file("a"), "")
	})
}

func TestCancelStopsTheAgentAndKeepsItsWork(t *testing.T) {
	r := newRig(t, plain)
	hangUp := make(chan struct{})
	defer close(hangUp)
	r.on("writer Do", write("a", "half"), after(func() {
		if _, err := op.CancelRun.Run(t.Context(), r.call(), op.RunInput{ID: r.id}); err != nil {
			t.Error(err)
		}
		<-hangUp
	}, done()))
	d := r.start("Write")
	equal(t, "status", d.Status, run.Cancelled)
	cleaned, err := op.CleanRuns.Run(t.Context(), r.call(), struct{}{})
	r.check(err)
	equal(t, "kept", cleaned.Kept, []string{d.Branch})
	equal(t, "work", r.Git("show", d.Branch+":a"), "half")
	live, err := session.Live(t.Context(), r.Open())
	r.check(err)
	equal(t, "live sessions", len(live), 0)
}

func TestFailedCallIsTheOnlyOneRepeated(t *testing.T) {
	r := newRig(t, plain)
	r.on("writer Do", write("a", "1"), llmtest.Raw(http.StatusUnauthorized, nil, "no"))
	equal(t, "status", r.start("Write").Status, run.Failed)
	r.resume()
	r.took("writer Do, " + ending)
	r.asks(question.Merge, "+1")
}

func TestTextIsSealedAndForbiddenContextStaysOut(t *testing.T) {
	const marker, forbidden = "quokkamarkerintask", "wombatmarkerincontext"
	r := newRig(t, "context: {salaries: {text: "+forbidden+"}}\ntools: {escalate: {forbidden: [salaries]}}\n"+plain)
	r.on("writer Do", write("notes.md", marker), llmtest.Call("take_note", map[string]string{"text": marker}), llmtest.Say(marker))
	r.on("checker Review", llmtest.Raw(http.StatusBadRequest, nil, marker)) // a failure leaves its journal behind
	r.start("Write about " + marker)
	r.steer("", marker)
	r.mustTell("writer", marker)
	for _, request := range r.model.Requests() {
		equal(t, "forbidden context sent", strings.Contains(request.Body, forbidden), false)
	}
	files, _ := filepath.Glob(filepath.Join(r.Env["ABUMI_HOME"], "abumi.db*"))
	for _, file := range files {
		data, err := exec.CommandContext(t.Context(), "cat", file).Output() // closing the file here would drop SQLite's locks
		r.check(err)
		for shift := range 3 {
			encoded := base64.StdEncoding.EncodeToString([]byte(marker[shift : shift+15]))
			if bytes.Contains(data, []byte(marker)) || bytes.Contains(data, []byte(encoded)) {
				t.Fatalf("%s holds the marker", file)
			}
		}
	}
}

func TestWebhookHearsOfAQuestionDespiteACrash(t *testing.T) {
	r := newRig(t, plain)
	doomed, crash := context.WithCancel(t.Context())
	heard := make(chan string, 10) // a slow answer has it sent again
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		if doomed.Err() == nil {
			crash()
			return
		}
		heard <- request.Header.Get("Authorization") + string(body)
	}))
	defer hook.Close()
	r.Env["HOOK_KEY"] = "opener"
	r.check(os.WriteFile(filepath.Join(r.Env["ABUMI_HOME"], "settings.yaml"), []byte("webhooks: {chat: {url: '"+hook.URL+"', keyEnv: HOOK_KEY}}\n"), 0o600))
	r.on("writer Do", escalation("goal"))
	r.queue("Write")
	if err := op.CarryOut(doomed, r.Open(), r.id); err == nil {
		t.Fatal("the run was not interrupted")
	}
	r.resume()
	q := r.asks(question.Escalation, "It forks.")
	if len(heard) == 0 {
		t.Fatalf("the webhook heard nothing: %v", r.show().Conversation)
	}
	if got := <-heard; !strings.HasPrefix(got, "Bearer opener") || !strings.Contains(got, q.ID) || strings.Contains(got, "It forks.") {
		t.Errorf("the webhook heard %s", got)
	}
}

func TestAllThatARunKeepsPassesTheSaveCheckpoint(t *testing.T) {
	const token, customer, banned = "ghp_" + "R4nd0mT0k3nAbCdEfGhIjKlMnOpQrStUvWx9", "CUST-004211", "osprey"
	r := newRig(t, gated(`{check: Quiet, run: cat a}`))
	r.Write("-- .abumi/policy.yaml --\nrules:\n  ids: {redact: {text: 'CUST-\\d+', at: save}}\n  name: {deny: {text: " + banned + ", at: save}}\n")
	const both = token + " " + customer
	r.on("writer Do", write("a", both), llmtest.Call("escalate", map[string]any{"condition": "goal", "question": both, "options": []string{both}}), llmtest.Say(both))
	r.on("checker Review", llmtest.Raw(http.StatusBadRequest, nil, both), remarks("draft suggest "+both))
	r.on("writer Mend", llmtest.Say("It is called "+banned))
	r.start("Write")
	var shown strings.Builder
	for _, d := range []run.Detail{r.answer(r.asks(question.Escalation, "[REDACTED:"), "1", both), r.resume()} {
		d.Diff = nil // it is the work itself
		r.check(json.NewEncoder(&shown).Encode(d))
	}
	r.asks(question.Merge, "+[REDACTED:")
	for text, want := range map[string]bool{token: false, customer: false, banned: false, "withheld by the rule name": true} {
		equal(t, "shown: "+text, strings.Contains(shown.String(), text), want)
	}
}

package conduct_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/adapter/llm/llmtest"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/project/projecttest"
	"abumi/internal/domain/teamwork/agent/agenttest"
	"abumi/internal/domain/teamwork/run"
	"abumi/internal/op"
)

const members = `
agents:
  lead: {role: producer, purpose: Answers for the whole.}
  writer: {role: specialist, purpose: Writes.}
  peer: {role: specialist, purpose: Writes too.}
  checker: {role: inspector, purpose: Finds gaps.}
`

// rig is a team at work against a model that answers by whose turn it is.
type rig struct {
	*projecttest.Fixture
	t     *testing.T
	model *llmtest.Server
	id    string

	mu      sync.Mutex
	scripts map[string][]llmtest.Step // by "agent Verb", the first word of its instruction
	turns   []string
}

func newRig(t *testing.T, steps string) *rig {
	t.Helper()
	t.Parallel()
	return rigOn(t, projecttest.New(t, projecttest.Shop), steps)
}

func rigOn(t *testing.T, f *projecttest.Fixture, steps string) *rig {
	t.Helper()
	r := &rig{Fixture: f, t: t, scripts: map[string][]llmtest.Step{}}
	r.model = llmtest.New(t, slices.Repeat([]llmtest.Step{r.reply}, 200)...)
	r.Env["ABUMI_LLM_URL"], r.Env["ABUMI_LLM_MODEL"], r.Env["PATH"] = r.model.URL, "scripted", os.Getenv("PATH")
	r.Write("-- .abumi/teams/crew.yaml --" + members + strings.ReplaceAll(steps, "\t", "  "))
	return r
}

// on scripts the replies to an agent's requests of one sort. After them, it is content.
func (r *rig) on(turn string, replies ...llmtest.Step) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.scripts[turn] = replies
}

func (r *rig) reply(w http.ResponseWriter, request llmtest.Request) {
	turn := agenttest.Read(request)
	verb, _, _ := strings.Cut(turn.Instruction, " ")
	name := turn.Agent + " " + verb
	step := llmtest.Say(turn.Agent + " has done " + turn.Step)
	if turn.Asks {
		step = map[string]llmtest.Step{
			"Judge": judged(true), "Confirm": judged(true), "Review": remarks(),
			"Assess": llmtest.SayJSON(map[string]any{"grave": true, "advice": "It is beyond the writer."}),
			"Decide": llmtest.SayJSON(map[string]any{"approve": true, "summary": "All is well."}),
		}[verb]
	}
	r.mu.Lock()
	if turn.Round == 0 {
		r.turns = append(r.turns, name)
	}
	if script := r.scripts[name]; len(script) > 0 {
		step, r.scripts[name] = script[0], script[1:]
	}
	r.mu.Unlock()
	step(w, request)
}

func judged(pass bool) llmtest.Step {
	return llmtest.SayJSON(map[string]any{"pass": pass, "reasons": "because of the wording"})
}

// remarks takes each as "STEP SEVERITY TEXT".
func remarks(all ...string) llmtest.Step {
	list := []map[string]string{}
	for _, s := range all {
		parts := strings.SplitN(s, " ", 3)
		list = append(list, map[string]string{"step": parts[0], "severity": parts[1], "text": parts[2]})
	}
	return llmtest.SayJSON(map[string]any{"summary": "Seen.", "remarks": list})
}

func write(path, content string) llmtest.Step {
	return llmtest.Call("write_file", map[string]string{"path": path, "content": content})
}

func done() llmtest.Step { return llmtest.Say("Done.") }

// after does something while the model is thinking.
func after(do func(), reply llmtest.Step) llmtest.Step {
	return func(w http.ResponseWriter, r llmtest.Request) { do(); reply(w, r) }
}

func (r *rig) call() *op.Call {
	return &op.Call{Project: r.Open(), Caller: op.Caller{Name: "ana", Person: true}}
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) start(task string) run.Detail {
	r.t.Helper()
	r.queue(task)
	return r.goOn()
}

func (r *rig) queue(task string) {
	r.t.Helper()
	started, err := op.StartRun().Run(r.t.Context(), r.call(), op.StartRunInput{Team: "crew", Task: task})
	r.check(err)
	r.id = started.ID
}

func (r *rig) goOn() run.Detail {
	r.t.Helper()
	r.check(op.CarryOut(r.t.Context(), r.Open(), r.id))
	return r.show()
}

func (r *rig) show() run.Detail {
	r.t.Helper()
	d, err := op.GetRun.Run(r.t.Context(), r.call(), op.GetRunInput{ID: r.id, Diff: true})
	r.check(err)
	return d
}

func (r *rig) steer(to, message string) {
	if _, err := op.SteerRun.Run(r.t.Context(), r.call(), op.SteerRunInput{ID: r.id, To: to, Message: message}); err != nil {
		r.t.Error(err)
	}
}

// asks returns the one question that the run waits for, which must be of this kind and have this in it.
func (r *rig) asks(kind question.Kind, words string) question.Question {
	r.t.Helper()
	d := r.show()
	open := d.Open()
	if d.Status != run.Waiting || len(open) != 1 || open[0].Kind != kind || !strings.Contains(open[0].Title+open[0].Context, words) {
		r.t.Fatalf("want a wait for one question of kind %s with %q, got\n%s", kind, words, d.Markdown())
	}
	return open[0]
}

func (r *rig) answer(q question.Question, option, note string) run.Detail {
	r.t.Helper()
	_, err := op.AnswerQuestion.Run(r.t.Context(), r.call(), op.AnswerInput{ID: q.ID, Option: option, Note: note})
	r.check(err)
	return r.goOn()
}

// took checks the turns since it was last called.
func (r *rig) took(want string) {
	r.t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if got := strings.Join(r.turns, ", "); got != want {
		r.t.Fatalf("the turns were\n  %s\nwant\n  %s", got, want)
	}
	r.turns = nil
}

// told reports whether a request of an agent's held some words.
func (r *rig) told(agent, words string) bool {
	return slices.ContainsFunc(r.model.Requests(), func(request llmtest.Request) bool {
		return agenttest.Read(request).Agent == agent && strings.Contains(request.Prompt(), words)
	})
}

func (r *rig) mustTell(agent, words string) {
	r.t.Helper()
	if !r.told(agent, words) {
		r.t.Errorf("%s was never told %q", agent, words)
	}
}

func (r *rig) file(path string) string {
	data, _ := os.ReadFile(filepath.Join(r.Root, path))
	return string(data)
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func causes(d run.Detail) string {
	var all []run.Cause
	for _, e := range d.Retrospective.Escalations {
		all = append(all, e.Cause)
	}
	return fmt.Sprint(all)
}

// editWorktree is a person writing in the run's worktree.
func (r *rig) editWorktree(path, content string) {
	r.t.Helper()
	r.check(os.WriteFile(filepath.Join(r.Env["ABUMI_HOME"], "runs", r.id, path), []byte(content), 0o644))
}

func (r *rig) memories(ids []string) []memory.Memory {
	r.t.Helper()
	found, err := memory.ByID(r.t.Context(), r.Open(), ids)
	if r.check(err); len(found) == 0 {
		r.t.Fatalf("nothing was remembered:\n%v", r.show().Conversation)
	}
	return found
}

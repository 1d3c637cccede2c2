package agent_test

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"abumi/internal/adapter/llm/llmtest"
	"abumi/internal/domain/teamwork/agent"
	"abumi/internal/domain/teamwork/agent/agenttest"
)

// The journal dies after each entry's work and before keeping it. The turn goes on in the same worktree, or in a new one.
func TestAReplayRepeatsNothingAndLosesNoFile(t *testing.T) {
	const files = "-- .gitignore --\n*.log\n-- count --\n"
	script := []llmtest.Step{
		write("kept.log", "ignored by git\n"),
		llmtest.Call("edit_file", args{"path": "go.mod", "old": "shop\n", "new": "shop\n\ngo 1.22\n"}),
		run(`echo once >> count; printf '\0\1' > blob; chmod +x count; ln -s count link; rm api/main.go`),
		llmtest.Say("Done."),
	}
	const entries = 8 // four replies, three calls and the picture
	for diesAt := 1; diesAt <= entries+1; diesAt++ {
		for _, moves := range []bool{false, true} {
			t.Run(fmt.Sprint(diesAt, moves), func(t *testing.T) {
				t.Parallel()
				calls := 0
				model := func(w http.ResponseWriter, r llmtest.Request) { calls++; script[agenttest.Read(r).Round](w, r) }
				r := newRig(t, files, allTools, "")
				r.journal.diesAt = diesAt
				if _, err := agent.Work(t.Context(), r.script(model, model, model, model)); errors.Is(err, errKilled) != (diesAt <= entries) {
					t.Fatal(err)
				}
				if r.journal.diesAt = 0; moves {
					r.Fixture = newRig(t, files, allTools, "").Fixture
				}
				outcome, err := agent.Work(t.Context(), r.script(model, model, model, model))
				check(t, err)
				if diesAt > entries {
					check(t, outcome.Files.Restore(t.Context(), r.Open()))
				}

				r.status(" D api/main.go", " M count", " M go.mod", "?? blob", "?? link")
				if got := r.file("link") + r.file("blob") + r.file("kept.log"); got != "once\n\x00\x01ignored by git\n" {
					t.Errorf("the files hold %q", got)
				}
				contains(t, r.Git("diff", "--summary"), "100755 count")
				if calls > len(script)+1 || outcome.Spent.ToolCalls != 3 || outcome.Spent.InputTokens != 4*llmtest.InputTokens {
					t.Errorf("after %d calls of the model, the outcome is %+v", calls, outcome.Spent)
				}
			})
		}
	}
}

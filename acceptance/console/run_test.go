//go:build clients

package console

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"abumi/internal/adapter/llm/llmtest"
	"abumi/internal/domain/agent/agenttest"
	"abumi/internal/domain/project/projecttest"
	"abumi/internal/op"
)

// runTeam has a scripted team work until it asks to merge. On the way one gate fails and is mended.
func runTeam(t *testing.T, f *projecttest.Fixture, task string) {
	write := func(content string) llmtest.Step {
		return llmtest.Call("write_file", map[string]string{"path": "api/limiter/plan.go", "content": "package limiter\n\n" + content})
	}
	remarks := func(remarks ...map[string]string) llmtest.Step {
		return llmtest.SayJSON(map[string]any{"summary": "It does what the design says.", "remarks": append([]map[string]string{}, remarks...)})
	}
	var mu sync.Mutex
	scripts := map[string][]llmtest.Step{ // by the agent, and the first word of its instruction
		"designer Do":     {llmtest.Say("Add api/limiter/plan.go with a bucket size for each plan.\nプランごとの上限は定数で持ち、設定ファイルは増やさない。")},
		"checker Judge":   {llmtest.SayJSON(map[string]any{"pass": true, "reasons": "It names api/limiter/plan.go."})},
		"builder Do":      {write("const PerMinute = 600\n"), llmtest.Say("Added the limit for each minute.")},
		"builder Mend":    {write("const PerMinute = 600\n\n// Burst is how many requests may come at once.\nconst Burst = 20\n"), llmtest.Say("Added and documented the burst.")},
		"designer Review": {remarks(map[string]string{"step": "build", "severity": "suggest", "text": "Name the plan in the constant."})},
		"checker Review":  {remarks()},
		"lead Decide": {llmtest.SayJSON(map[string]any{"approve": true, "summary": "Each plan has its limit.", "conclusions": []any{
			map[string]any{"conclusion": "Plan sizes are constants.", "reasons": []string{"They change once a year."}},
		}})},
	}
	reply := func(w http.ResponseWriter, r llmtest.Request) {
		mu.Lock()
		defer mu.Unlock()
		turn := agenttest.Read(r)
		name, step := turn.Agent+" "+strings.Fields(turn.Instruction)[0], llmtest.Say("Nothing more.")
		if script := scripts[name]; len(script) > 0 {
			step, scripts[name] = script[0], script[1:]
		}
		step(w, r)
	}
	model := llmtest.New(t, slices.Repeat([]llmtest.Step{reply}, 50)...)
	f.Env["ABUMI_LLM_URL"], f.Env["ABUMI_LLM_MODEL"], f.Env["PATH"] = model.URL, "scripted", os.Getenv("PATH")
	started, err := op.StartRun().Run(t.Context(), call(f, ""), op.StartRunInput{Team: "crew", Task: task})
	check(t, err)
	check(t, op.CarryOut(t.Context(), f.Open(), started.ID))
}

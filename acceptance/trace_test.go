package acceptance

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"abumi/internal/domain/loop/traces"
	"abumi/internal/domain/project/projecttest"
	"abumi/internal/front/httpapi/httpapitest"
	"abumi/internal/op"
)

func TestALaptopsSpansMeetTheServersInOneTrace(t *testing.T) {
	const archive = projecttest.Shop + "-- .abumi/config.yaml --\nproject: p_shop\n"
	team, laptop := projecttest.New(t, archive), projecttest.New(t, archive)
	team.Host.Now = time.Now // as the laptop's processes have it
	server := httpapitest.Start(t, team.Host, team.Root)
	key := server.Key(op.Write, "dev")
	run := func(stdin string, args ...string) []byte {
		cmd := abumi(laptop, args...)
		cmd.Env, cmd.Stdin = append(cmd.Environ(), "ABUMI_API_URL="+server.URL, "ABUMI_API_KEY="+key), strings.NewReader(stdin)
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v: %s", args, err, out)
		}
		return out
	}
	// The hook gives up on a server that is slow, as it is on a busy machine, so the session is not left to it.
	intent := `{"task": "tune queries", "elements": ["store"]}`
	run(`{"session_id": "talk", "hook_event_name": "PreToolUse", "tool_name": "mcp__abumi__start_work_session", "tool_input": `+intent+`}`, "hook", "claude")
	var started struct{ SessionID string }
	if err := json.Unmarshal(run("", "call", "start_work_session", intent), &started); err != nil {
		t.Fatal(err)
	}
	var got traces.Trace
	if err := json.Unmarshal(run("", "trace", started.SessionID, "--json"), &got); err != nil {
		t.Fatal(err)
	}
	outline := ""
	for _, s := range got.Spans {
		outline += fmt.Sprintln(s.Depth, s.Name)
	}
	for _, want := range []string{"1 hook before-tool", "2 guard", "1 start_work_session", "2 server relay_", "3 http relay_"} {
		if !strings.Contains(outline, want) {
			t.Errorf("the trace lacks %q:\n%s", want, outline)
		}
	}
}

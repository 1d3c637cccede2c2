package acceptance

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"abumi/internal/domain/project/projecttest"
)

func abumi(f *projecttest.Fixture, args ...string) *exec.Cmd {
	cmd := exec.Command("abumi", args...)
	cmd.Dir, cmd.Env = f.Root, append(os.Environ(), "ABUMI_HOME="+f.Env["ABUMI_HOME"])
	return cmd
}

func TestSixteenProcessesAskForOneLeaseOnANewStore(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop)
	results := make([]struct {
		Gate   string
		Leases []string
	}, 16)
	var all sync.WaitGroup
	for i := range results {
		all.Go(func() {
			intent := fmt.Sprintf(`{"task": "migrate", "agentName": "agent-%d", "elements": ["store"], "exclusive": true}`, i)
			out, err := abumi(f, "call", "start_work_session", intent).CombinedOutput()
			if err != nil || json.Unmarshal(out, &results[i]) != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	all.Wait()
	granted := 0
	for _, r := range results {
		if r.Gate != "deny" {
			granted++
		}
		if (r.Gate == "deny") != (len(r.Leases) == 0) {
			t.Errorf("the gate %s came with the leases %v", r.Gate, r.Leases)
		}
	}
	if granted != 1 {
		t.Errorf("%d processes got the lease", granted)
	}
}

func TestLeasesEndWithTheMCPProcess(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop)
	server, err := mcp.NewClient(&mcp.Implementation{Name: "some-client"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: abumi(f, "mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, call := range []struct {
		arguments map[string]any
		fails     bool
	}{{map[string]any{"task": "tune queries", "elements": []string{"store"}}, false}, {map[string]any{}, true}} {
		result, err := server.CallTool(t.Context(), &mcp.CallToolParams{Name: "start_work_session", Arguments: call.arguments})
		if err != nil || result.IsError != call.fails {
			t.Fatalf("%v gave %+v, %v", call.arguments, result, err)
		}
	}
	// This process is the client of both, so the session that the hook opens ends too.
	hook := abumi(f, "hook", "claude")
	hook.Stdin = strings.NewReader(`{"session_id": "s", "hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {"file_path": "service/a.go", "content": ""}}`)
	if out, err := hook.CombinedOutput(); err != nil || len(out) > 0 {
		t.Fatalf("%v: %s", err, out)
	}
	list := func() string {
		out, err := abumi(f, "session", "list", "--active").CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return string(out)
	}
	if live := list(); !strings.Contains(live, `"some-client": "tune queries", holds shop.store`) || !strings.Contains(live, "holds shop.service") {
		t.Errorf("while it runs: %s", live)
	}
	if err := server.Close(); err != nil {
		t.Fatal(err)
	}
	if live := list(); live != "No sessions.\n" {
		t.Errorf("after its exit: %s", live)
	}
}

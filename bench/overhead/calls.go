package overhead

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"abumi/bench/agent"
)

// server is `abumi mcp` with a session of work open.
type server struct {
	*mcp.ClientSession
	cmd     *exec.Cmd
	session any
}

func (v *variant) connect(ctx context.Context, env ...string) (*server, error) {
	cmd := exec.CommandContext(ctx, v.Abumi, "mcp")
	cmd.Dir, cmd.Env = v.Root, slices.Concat(cmd.Environ(), []string{"ABUMI_HOME=" + v.Home}, env)
	connection, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(ctx, &mcp.CommandTransport{Command: cmd}, nil)
	return &server{ClientSession: connection, cmd: cmd}, err
}

func (s *server) call(ctx context.Context, tool string, input agent.Input) (map[string]any, error) {
	result, err := s.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: input})
	if err != nil {
		return nil, err
	}
	if result.IsError {
		return nil, fmt.Errorf("%s failed: %v", tool, result.Content[0])
	}
	structured, _ := result.StructuredContent.(map[string]any)
	return structured, nil
}

// input gives the arguments of the tools that are timed.
func (s *server) input(tool string) agent.Input {
	switch tool {
	case "heartbeat_work_session":
		return agent.Input{"sessionId": s.session}
	case "recall":
		return agent.Input{"query": "how are users stored", "sessionId": s.session}
	default:
		return agent.Input{"task": "add an endpoint that lists a user's orders"}
	}
}

func (s *server) begin(ctx context.Context) error {
	started, err := s.call(ctx, "start_work_session", s.input("start_work_session"))
	s.session = started["sessionId"]
	for _, fact := range []string{"Users are stored by their lower-case address.", "Orders are never deleted, only cancelled.", "Handlers must not log a request's body."} {
		if err == nil {
			_, err = s.call(ctx, "remember", agent.Input{"content": fact})
		}
	}
	return err
}

// timeCalls has the servers take turns at each call.
func timeCalls(ctx context.Context, out io.Writer, variants []*variant, runs int) (err error) {
	var servers []*server
	for _, v := range variants {
		s, err := v.connect(ctx)
		if err != nil {
			return err
		}
		defer s.Close()
		servers = append(servers, s)
		if err := s.begin(ctx); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "\nAn MCP call, as the client times it. Tracing and policy may add 5%%.\n\n| | | median | over the first |\n|---|---|--:|--:|\n")
	row := func(what string, i int, took, first time.Duration) {
		fmt.Fprintf(out, "| %s | %s | %.3f ms | %+.1f%% |\n", what, variants[i].name, took.Seconds()*1e3, 100*(took-first).Seconds()/first.Seconds())
	}
	tools := []string{"heartbeat_work_session", "recall", "find_relevant_context"}
	for _, tool := range tools {
		medians, err := timeTool(ctx, servers, tool, runs)
		if err != nil {
			return err
		}
		for i, median := range medians {
			row(tool, i, median, medians[0])
		}
	}
	var spent []time.Duration
	for i, s := range servers {
		err = errors.Join(err, s.Close())
		spent = append(spent, (s.cmd.ProcessState.UserTime()+s.cmd.ProcessState.SystemTime())/time.Duration(runs*len(tools)))
		row("CPU a call, with the work in the background", i, spent[i], spent[0])
	}
	return err
}

func timeTool(ctx context.Context, servers []*server, tool string, runs int) (medians []time.Duration, err error) {
	times := make([][]time.Duration, len(servers))
	for round := range runs {
		for turn := range servers {
			i := (round + turn) % len(servers) // none always follows the same other
			start := time.Now()
			if _, err := servers[i].call(ctx, tool, servers[i].input(tool)); err != nil {
				return nil, err
			}
			times[i] = append(times[i], time.Since(start))
		}
	}
	for _, all := range times {
		slices.Sort(all)
		medians = append(medians, all[len(all)/2])
	}
	return medians, nil
}

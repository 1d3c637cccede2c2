// Package probe starts abumi's hook and MCP server as a client would, to see that they answer.
package probe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"abumi/internal/adapter/client"
	"abumi/internal/base/text"
	"abumi/internal/base/version"
)

// Target is an abumi executable to try in a project.
type Target struct {
	Executable string
	Dir        string
	Scratch    string // stands in for ABUMI_HOME, so that a try leaves no trace in the store
}

func (t Target) command(ctx context.Context, args ...string) (*exec.Cmd, *bytes.Buffer) {
	var talk bytes.Buffer
	cmd := exec.CommandContext(ctx, t.Executable, args...)
	cmd.Dir, cmd.Stderr = t.Dir, &talk
	cmd.Env = append(cmd.Environ(), "ABUMI_HOME="+t.Scratch, "ABUMI_API_URL=", "ABUMI_GUARD_BLOCK=critical", "CLAUDE_PLUGIN_ROOT=")
	return cmd, &talk
}

// Version gives the version that the executable reports.
func (t Target) Version(ctx context.Context) (string, error) {
	cmd, talk := t.command(ctx, "version")
	out, err := cmd.Output()
	return strings.TrimPrefix(text.Line(string(out)), client.Server+" "), explain(err, talk)
}

// Refuses sends the client's sample event to the hook, and gives an error unless the answer is a denial.
func (t Target) Refuses(ctx context.Context, c client.Client) error {
	cmd, talk := t.command(ctx, "hook", c.Name)
	cmd.Stdin = strings.NewReader(c.Wiring().Sample)
	out, err := cmd.Output()
	if err == nil && !bytes.Contains(out, []byte(`"deny"`)) { // every client's denial has this word
		err = errors.New("it let a write to the rules through")
	}
	return explain(err, talk)
}

// Tools gives the names of the tools that the MCP server lists.
func (t Target) Tools(ctx context.Context) ([]string, error) {
	cmd, talk := t.command(ctx, "mcp")
	caller := mcp.NewClient(&mcp.Implementation{Name: "abumi doctor", Version: version.String()}, nil)
	session, err := caller.Connect(ctx, &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		return nil, explain(err, talk)
	}
	listed, err := session.ListTools(ctx, nil)
	_ = session.Close() // how the server ends is not in question
	if err != nil {
		return nil, explain(err, talk)
	}
	var names []string
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
	}
	return names, nil
}

func explain(err error, talk *bytes.Buffer) error {
	if err == nil || talk.Len() == 0 {
		return err
	}
	return fmt.Errorf("%w: %s", err, text.Clip(text.Line(talk.String()), 300))
}

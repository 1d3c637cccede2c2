// Package mcptools speaks MCP for a team's agents: it calls other servers' tools, and lends tools to a coding agent.
package mcptools

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"abumi/internal/base/fault"
	"abumi/internal/base/process"
	"abumi/internal/base/text"
	"abumi/internal/base/version"
)

// Address says how to reach a server: by a command, or else by a URL.
type Address struct {
	Name     string
	Command  []string
	Env      []string
	Dir      string
	URL, Key string
}

// Tool describes a tool.
type Tool struct {
	Name, Summary string
	Input         any // marshals to a JSON Schema
}

// Result is what a tool answers.
type Result struct {
	Text   string
	Failed bool
}

// Client is a connection to one server.
type Client struct {
	name    string
	session *mcp.ClientSession
	program *process.Group
	log     process.Ends
}

// Connect starts or calls a server. The caller must close the client.
func Connect(ctx context.Context, to Address) (*Client, error) {
	c := &Client{name: to.Name, log: process.Ends{Keep: 400}}
	transport, err := c.transport(to)
	if err == nil {
		c.session, err = mcp.NewClient(implementation(), nil).Connect(ctx, transport, nil)
	}
	if err != nil {
		c.Close()
		// The error may quote the URL, which may hold a secret.
		cause := err.Error() + " " + c.log.String()
		if to.URL != "" {
			cause = strings.ReplaceAll(cause, to.URL, "its URL")
		}
		return nil, fault.Unavailable.Errorf("reach the tool server %s: %s: check it under toolServers in settings.yaml", to.Name, text.Line(cause))
	}
	return c, nil
}

func implementation() *mcp.Implementation {
	return &mcp.Implementation{Name: "abumi", Version: version.String()}
}

func (c *Client) transport(to Address) (mcp.Transport, error) {
	if len(to.Command) == 0 {
		// No redirect is followed: policy has judged this address and no other.
		client := &http.Client{Transport: bearer(to.Key), CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
		return &mcp.StreamableClientTransport{Endpoint: to.URL, HTTPClient: client, MaxRetries: -1, DisableStandaloneSSE: true}, nil
	}
	cmd := exec.Command(to.Command[0], to.Command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = to.Dir, to.Env, &c.log
	program, in, out, err := process.Converse(cmd)
	c.program = program
	return &mcp.IOTransport{Reader: out, Writer: in}, err
}

type bearer string

func (key bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	if key != "" {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", "Bearer "+string(key))
	}
	return http.DefaultTransport.RoundTrip(r)
}

// Tools lists what the server offers.
func (c *Client) Tools(ctx context.Context) ([]Tool, error) {
	const most = 10_000
	var tools []Tool
	for tool, err := range c.session.Tools(ctx, nil) {
		if err != nil {
			return nil, fault.Unavailable.Errorf("list the tools of %s: %w", c.name, err)
		}
		if tools = append(tools, Tool{tool.Name, tool.Description, tool.InputSchema}); len(tools) == most {
			break
		}
	}
	return tools, nil
}

// Call runs a tool. Of its answer, only the text is returned.
func (c *Client) Call(ctx context.Context, tool string, arguments json.RawMessage) (Result, error) {
	answer, err := c.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return Result{}, fault.Unavailable.Errorf("call %s of %s: %w", tool, c.name, err)
	}
	var parts []string
	for _, content := range answer.Content {
		parts = append(parts, textOf(content))
	}
	if len(parts) == 0 && answer.StructuredContent != nil {
		structured, err := json.Marshal(answer.StructuredContent)
		return Result{string(structured), answer.IsError}, err
	}
	return Result{strings.Join(parts, "\n"), answer.IsError}, nil
}

func textOf(content mcp.Content) string {
	switch content := content.(type) {
	case *mcp.TextContent:
		return content.Text
	case *mcp.ResourceLink:
		return fmt.Sprintf("[a link to %s]", content.URI)
	case *mcp.EmbeddedResource:
		if content.Resource != nil && content.Resource.Text != "" {
			return content.Resource.Text
		}
	}
	return "[content that is not text]"
}

// Close ends the connection, and the server if it was started for it.
func (c *Client) Close() {
	if c.program != nil {
		c.program.End()
	}
	if c.session != nil {
		_ = c.session.Close() // nothing is left to lose
	}
}

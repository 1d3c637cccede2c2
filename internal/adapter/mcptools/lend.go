package mcptools

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Loan is a server on loopback that offers tools to whoever has its key.
type Loan struct {
	URL, Key string
	server   *http.Server
}

// Lend offers tools until the loan is closed. Calls may come side by side.
func Lend(tools []Tool, call func(tool string, arguments json.RawMessage) Result) (*Loan, error) {
	server := mcp.NewServer(implementation(), nil)
	for _, tool := range tools {
		server.AddTool(&mcp.Tool{Name: tool.Name, Description: tool.Summary, InputSchema: asObject(tool.Input)},
			func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				result := call(tool.Name, r.Params.Arguments)
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: result.Text}}, IsError: result.Failed}, nil
			})
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("offer abumi's tools on loopback: %w", err)
	}
	loan := &Loan{URL: "http://" + listener.Addr().String() + "/mcp", Key: rand.Text()}
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	loan.server = &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+loan.Key)) != 1 {
			http.Error(w, "these tools are for one agent's turn", http.StatusForbidden)
			return
		}
		handler.ServeHTTP(w, r)
	})}
	go func() { _ = loan.server.Serve(listener) }() // it ends with Close
	return loan, nil
}

// asObject gives a schema the type without which the SDK panics: some come from other servers.
func asObject(schema any) map[string]any {
	var object map[string]any
	if data, err := json.Marshal(schema); err != nil || json.Unmarshal(data, &object) != nil || object == nil {
		object = map[string]any{}
	}
	object["type"] = "object"
	return object
}

// Close stops the server.
func (l *Loan) Close() { _ = l.server.Close() }

package mcptools

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// TestMain also plays a server on the standard streams.
func TestMain(m *testing.M) {
	if os.Getenv("PLAY_THE_SERVER") == "" {
		os.Exit(m.Run())
	}
	server := mcp.NewServer(implementation(), nil)
	mcp.AddTool(server, &mcp.Tool{Name: "echo"}, func(_ context.Context, _ *mcp.CallToolRequest, in map[string]any) (*mcp.CallToolResult, map[string]any, error) {
		return nil, in, nil
	})
	_ = server.Run(context.Background(), &mcp.StdioTransport{})
}

func TestBothTransports(t *testing.T) {
	loan, err := Lend([]Tool{{Name: "echo"}}, func(_ string, arguments json.RawMessage) Result { return Result{Text: string(arguments)} })
	if err != nil {
		t.Fatal(err)
	}
	defer loan.Close()
	for _, address := range []Address{{Command: os.Args[:1], Env: []string{"PLAY_THE_SERVER=1"}}, {URL: loan.URL, Key: loan.Key}} {
		client, err := Connect(t.Context(), address)
		if err != nil {
			t.Fatal(err)
		}
		if tools, err := client.Tools(t.Context()); err != nil || len(tools) != 1 {
			t.Errorf("the tools are %v, %v", tools, err)
		}
		if result, err := client.Call(t.Context(), "echo", []byte(`{"a":1}`)); err != nil || result != (Result{Text: `{"a":1}`}) {
			t.Errorf("the result is %v, %v", result, err)
		}
		client.Close()
	}
	for _, address := range []Address{{URL: loan.URL + "?key=private"}, {Command: []string{"no-such-server"}}} {
		if _, err := Connect(t.Context(), address); err == nil || !strings.Contains(err.Error(), "toolServers") || strings.Contains(err.Error(), "private") {
			t.Errorf("connecting to %v gives %v", address, err)
		}
	}
}

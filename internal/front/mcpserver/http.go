package mcpserver

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"abumi/internal/base/fault"
	"abumi/internal/op"
)

// Handler serves a profile over streamable HTTP. It keeps nothing between requests, so any replica
// can take any of them. Whoever mounts it checks Host, Origin and the key, and calls [op.WithRequest].
func Handler(profile op.Profile) http.Handler {
	server := newServer(profile, serveRequest)
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: -1, PropagateRequestCancellation: true,
		DisableLocalhostProtection: true, // it would refuse a proxy on the same machine
	})
}

func serveRequest(ctx context.Context, o op.Operation, call *mcp.CallToolRequest) (op.Answer, error) {
	request, ok := op.RequestIn(ctx)
	if !ok {
		return op.Answer{}, fault.Unknown.Errorf("%s came with no key", o.Name)
	}
	// Before revision 2026-07-28 a client names itself only in its first request.
	product, _, _ := strings.Cut(call.Extra.Header.Get("User-Agent"), "/")
	request.Client.Agent = cmp.Or(request.Client.Agent, clientName(call), product, "agent")
	return request.Serve(ctx, o, call.Params.Arguments)
}

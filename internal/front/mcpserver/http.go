package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/op"
)

const sessionHeader = "Mcp-Session-Id"

// Handler serves a profile over streamable HTTP. It keeps nothing between requests, so any replica
// can take any of them. Whoever mounts it checks Host, Origin, the key and the size, and calls [op.WithRequest].
func Handler(profile op.Profile) http.Handler {
	server := newServer(profile, serveRequest)
	protocol := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: -1, PropagateRequestCancellation: true,
		DisableLocalhostProtection: true, // it would refuse a proxy on the same machine
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		protocol.ServeHTTP(w, withSession(w, r))
	})
}

// withSession serves the revisions before 2026-07-28, whose clients name themselves only in initialize. They
// get a session id that holds their name, and no state stands behind it. With a call's id, it names the call.
func withSession(w http.ResponseWriter, r *http.Request) *http.Request {
	request, keyed := op.RequestIn(r.Context())
	if !keyed || r.Header.Get("Mcp-Protocol-Version") >= "2026-07-28" {
		return r
	}
	body, _ := io.ReadAll(r.Body) // it is in memory
	r.Body = io.NopCloser(bytes.NewReader(body))
	var message struct {
		ID     json.RawMessage
		Method string
		Params struct{ ClientInfo struct{ Name string } }
	}
	_ = json.Unmarshal(body, &message) // the protocol's handler words a mistake, and a batch has no one id
	if message.Method == "initialize" {
		w.Header().Set(sessionHeader, rand.Text()+"."+url.QueryEscape(text.Clip(message.Params.ClientInfo.Name, 60)))
		return r
	}
	connection, escaped, ours := strings.Cut(r.Header.Get(sessionHeader), ".")
	if !ours {
		return r
	}
	name, _ := url.QueryUnescape(escaped)
	request.Client.Agent, request.Client.Connection = cmp.Or(request.Client.Agent, name), cmp.Or(request.Client.Connection, connection)
	if message.ID != nil {
		request.Repeat = cmp.Or(request.Repeat, connection+string(message.ID))
	}
	return r.WithContext(op.WithRequest(r.Context(), request))
}

func serveRequest(ctx context.Context, o op.Operation, call *mcp.CallToolRequest) (op.Answer, error) {
	request, keyed := op.RequestIn(ctx)
	if !keyed {
		return op.Answer{}, fault.Unknown.Errorf("%s came with no key", o.Name)
	}
	request.Client.Agent = cmp.Or(request.Client.Agent, clientName(call), "agent")
	// Equal arguments do not make a call the same: two agents with one key and one task must not share an exclusive lease.
	if name := meta(call, "abumi/idempotencyKey"); name != "" {
		request.Repeat = name
	} else if use := meta(call, "claudecode/toolUseId"); len(use) >= 24 { // some gateways only count their calls
		request.Repeat = use
	}
	return request.Serve(ctx, o, call.Params.Arguments)
}

func meta(call *mcp.CallToolRequest, key string) string {
	value, _ := call.Params.Meta[key].(string)
	return value
}

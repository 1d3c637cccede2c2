package httpapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"abumi/internal/adapter/wire"
	"abumi/internal/base/fault"
	"abumi/internal/op"
)

// exchange is one request, with what the log and the metrics are to say of it.
type exchange struct {
	http.ResponseWriter
	*http.Request
	keyID, operation, project string
	err                       error
}

func (x *exchange) set(header, value string) { x.ResponseWriter.Header().Set(header, value) }

func (x *exchange) send(status int, contentType string, body []byte) {
	x.set("Content-Type", contentType)
	x.set("Cache-Control", "no-store")
	_ = http.NewResponseController(x.ResponseWriter).SetWriteDeadline(time.Now().Add(transferTime))
	x.WriteHeader(status)
	_, _ = x.ResponseWriter.Write(body) // fails only if the client has gone
}

func (x *exchange) sendJSON(status int, value any) error {
	body, err := op.Marshal(value, false)
	if err == nil {
		x.send(status, "application/json", body)
	}
	return err
}

// refusal is an error whose status is more exact than that of its kind.
type refusal struct {
	error
	status int
}

func (r refusal) Unwrap() error { return r.error }

func (x *exchange) fail(err error) {
	x.err = err
	kind := fault.KindOf(err)
	status := kind.HTTPStatus()
	if r, ok := errors.AsType[refusal](err); ok {
		status = r.status
	}
	switch kind {
	case fault.Unknown:
		x.set("WWW-Authenticate", `Bearer realm="abumi"`)
	case fault.Busy:
		x.set("Retry-After", "1")
	}
	body, _ := json.Marshal(wire.Failure{Error: wire.Problem{Kind: kind, Message: err.Error()}}) // strings cannot fail
	x.send(status, "application/json", body)
}

func (x *exchange) namedProject() string {
	return cmp.Or(x.URL.Query().Get("projectId"), x.Request.Header.Get(wire.ProjectHeader))
}

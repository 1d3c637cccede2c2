// Package remote calls operations on a team server, and keeps the user's logins.
//
// A key goes to the address that it was given for and nowhere else: no redirect is followed,
// and plain http never passes a proxy.
package remote

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	classic "github.com/go-json-experiment/json/v1"

	"abumi/internal/adapter/trace"
	"abumi/internal/adapter/wire"
	"abumi/internal/base/fault"
	"abumi/internal/base/parallel"
	"abumi/internal/base/text"
	"abumi/internal/base/version"
)

const (
	maxAttempts = 4
	firstPause  = 100 * time.Millisecond // doubled after each attempt
	maxPause    = 5 * time.Second
	maxAnswer   = 128 << 20
	connectWait = 5 * time.Second
	answerWait  = 90 * time.Second // a server's first briefing may have to index the project
)

// ErrSilent is in the chain of an error where the server gave no answer of its own.
var ErrSilent = errors.New("did not answer")

// Client calls one server with one key. It is safe for concurrent use.
type Client struct {
	address, key string
	http         *http.Client
}

// New returns a client for what [Address] and [Key] have returned.
func New(address, key string) *Client {
	transport := &http.Transport{
		DialContext: (&net.Dialer{Timeout: connectWait}).DialContext, TLSHandshakeTimeout: connectWait,
		IdleConnTimeout: 30 * time.Second, MaxIdleConnsPerHost: 8,
	}
	if strings.HasPrefix(address, "https:") {
		transport.Proxy = http.ProxyFromEnvironment
	}
	return &Client{address, key, &http.Client{
		Transport: transport, Timeout: answerWait,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Close drops the connections that are kept open.
func (c *Client) Close() error {
	c.http.CloseIdleConnections()
	return nil
}

// Request is one call of an operation.
type Request struct {
	Operation string
	Project   string // may be empty
	Caller    wire.Caller
	In        any
	Reads     bool // it changes nothing, so the server need not remember its answer
	Once      bool // a failure is not tried again
}

// Call runs an operation and decodes its result into out. It tries again after a failure that may pass,
// under the same idempotency key, so that the call has one effect. An error has the kind that the server gave it.
func (c *Client) Call(ctx context.Context, r Request, out any) (err error) {
	ctx, span := trace.Start(ctx, trace.Transport, "server "+r.Operation, c.address)
	defer func() { span.End("answered", err) }()
	body, err := jsonv2.Marshal(r.In, classic.DefaultOptionsV1(), jsonv2.FormatNilSliceAsNull(false), jsonv2.FormatNilMapAsNull(false))
	if err != nil {
		return fmt.Errorf("write the arguments of %s: %w", r.Operation, err)
	}
	header := c.header(ctx, r)
	for attempt := 1; ; attempt++ {
		answer, f := c.post(ctx, r.Operation, header, body)
		if f == nil {
			return c.decode(r.Operation, answer, out)
		}
		if !f.passing || r.Once || attempt == maxAttempts || f.wait > maxPause {
			return f.err
		}
		if !parallel.Pause(ctx, max(f.wait, firstPause<<(attempt-1))) {
			return f.err
		}
	}
}

func (c *Client) header(ctx context.Context, r Request) http.Header {
	h := http.Header{}
	h.Set("Authorization", "Bearer "+c.key)
	h.Set("Content-Type", "application/json")
	h.Set("User-Agent", "abumi/"+version.String())
	h.Set(wire.CallerHeader, r.Caller.String())
	if r.Project != "" {
		h.Set(wire.ProjectHeader, r.Project)
	}
	if parent := trace.Parent(ctx); parent != "" {
		h.Set(trace.Header, parent)
	}
	if !r.Reads {
		h.Set(wire.RepeatHeader, rand.Text())
	}
	return h
}

// failure is an attempt that brought no result.
type failure struct {
	err     error
	passing bool
	wait    time.Duration // as the server asked
}

func (c *Client) post(ctx context.Context, operation string, header http.Header, body []byte) ([]byte, *failure) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.address+wire.Operations+operation, bytes.NewReader(body))
	if err != nil {
		return nil, &failure{err: fault.Invalid.Errorf("call %s: %w", c.address, err)}
	}
	request.Header = header
	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.interrupted(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer+1))
	switch {
	case err != nil:
		return nil, c.interrupted(err)
	case len(answer) > maxAnswer:
		return nil, &failure{err: fault.Invalid.Errorf("the answer to %s is over %d MB: ask for less", operation, maxAnswer>>20)}
	case response.StatusCode != http.StatusOK:
		return nil, c.refused(response, answer)
	}
	return answer, nil
}

func (c *Client) interrupted(err error) *failure {
	if errors.Is(err, context.Canceled) {
		return &failure{err: context.Canceled}
	}
	if u, ok := errors.AsType[*url.Error](err); ok {
		if u.Timeout() { // another attempt would keep the caller as long again
			return &failure{err: c.silent("in time")}
		}
		err = u.Err
	}
	return &failure{err: c.silent("(" + c.words(err.Error(), 200) + ")"), passing: true}
}

func (c *Client) silent(how string) error {
	return fault.Unavailable.Errorf("the team server at %s %w %s: `abumi doctor` looks into it", c.address, ErrSilent, how)
}

func (c *Client) refused(response *http.Response, body []byte) *failure {
	status := response.StatusCode
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // anything else leaves the usual pause
	f := &failure{
		wait:    time.Duration(min(seconds, 3600)) * time.Second,
		passing: status == http.StatusTooManyRequests || status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout,
	}
	var said wire.Failure
	switch {
	case status/100 == 3:
		f.err = fault.Invalid.Errorf("%s redirects, and a key never follows a redirect: give the server's final address", c.address)
	case json.Unmarshal(body, &said) != nil || said.Error.Kind == "":
		f.err = c.silent(fmt.Sprintf("(something else answered %d %s)", status, http.StatusText(status)))
	case said.Error.Kind == fault.Unknown:
		f.err = fault.Unknown.Errorf("the team server at %s does not accept the key, which may have ended or been revoked: get another, for `abumi login` or %s", c.address, EnvKey)
	default:
		f.err = said.Error.Kind.Errorf("%s", c.words(said.Error.Message, 8000))
	}
	return f
}

func (c *Client) decode(operation string, answer []byte, out any) error {
	if err := json.Unmarshal(answer, out); err != nil {
		return fault.Unavailable.Errorf("%s gave an answer to %s that abumi %s cannot read (%s): check the address, and the server's version",
			c.address, operation, version.String(), c.words(err.Error(), 200))
	}
	return nil
}

// words makes what came from the network fit to show.
func (c *Client) words(s string, length int) string {
	return text.Clip(text.Visible(strings.ReplaceAll(s, c.key, "[key]")), length)
}

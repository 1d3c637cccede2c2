package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
)

const (
	maxAttempts  = 4
	firstBackoff = 500 * time.Millisecond
	maxWait      = 2 * time.Minute // a server that asks for longer is reported, not waited for
	maxReply     = 32 << 20
)

// The ways in which a server that did answer can fail. Test for them with [errors.Is].
var (
	ErrCutOff    = errors.New("the model's reply was cut off")
	ErrMalformed = errors.New("the model's reply is malformed")
	ErrRefused   = errors.New("the model refused")
)

func malformed(format string, args ...any) error {
	return fault.Unavailable.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...))
}

// failure is an attempt that brought no reply.
type failure struct {
	status    int // 0 if there was no response
	message   string
	temporary bool
	wait      time.Duration // as the server asked
}

func (f *failure) Error() string { return f.message }

func (f *failure) Kind() fault.Kind { return fault.Unavailable }

// TooLong reports whether the server refused a request as longer than its model can read.
func TooLong(err error) bool {
	f, ok := errors.AsType[*failure](err)
	if !ok {
		return false
	}
	signs := []string{"context length", "context_length", "context size", "context window", "prompt is too long"}
	return f.status == http.StatusRequestEntityTooLarge ||
		slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(strings.ToLower(f.message), sign) })
}

// post sends a request, again after a temporary failure, and decodes the reply into out.
func (c *Client) post(ctx context.Context, endpoint string, in, out any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return fmt.Errorf("encode the request to the model: %w", err)
	}
	for attempt := 1; ; attempt++ {
		reply, err := c.attempt(ctx, endpoint, body)
		if err == nil {
			return c.decode(reply, out)
		}
		f, ok := errors.AsType[*failure](err)
		switch {
		case !ok || !f.temporary:
			return err
		case attempt == maxAttempts:
			return fmt.Errorf("after %d attempts: %w", attempt, err)
		case f.wait > maxWait:
			return fmt.Errorf("%w; it asks for a pause of %s, so try again then", err, f.wait.Round(time.Second))
		}
		backoff := firstBackoff << (attempt - 1)
		if !c.pause(ctx, max(f.wait, backoff/2+rand.N(backoff/2))) {
			return context.Cause(ctx)
		}
	}
}

func (c *Client) attempt(ctx context.Context, endpoint string, body []byte) ([]byte, error) {
	limited, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(limited, http.MethodPost, c.base.JoinPath(endpoint).String(), bytes.NewReader(body))
	if err != nil {
		return nil, fault.Invalid.Errorf("%s is not an address that can be called", c.config.URL.Name)
	}
	req.Header.Set("Content-Type", "application/json")
	if c.config.Key.Value != "" {
		req.Header.Set("Authorization", "Bearer "+c.config.Key.Value)
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, c.interrupted(ctx, err)
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
	switch {
	case resp.StatusCode != http.StatusOK:
		return nil, c.rejected(resp, reply)
	case err != nil:
		return nil, c.interrupted(ctx, err)
	case len(reply) > maxReply:
		return nil, malformed("it is over %d MB", maxReply>>20)
	}
	return reply, nil
}

// interrupted words an exchange that did not run to its end. It leaves out the URL, which may hold a secret.
func (c *Client) interrupted(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		// Not tried again: the same work would take as long, and be paid for twice.
		return &failure{message: fmt.Sprintf("the model at %s did not answer within %s: raise %s", c.base.Host, c.timeout, c.config.Timeout.Name)}
	}
	if u, ok := errors.AsType[*url.Error](err); ok {
		err = u.Err
	}
	return &failure{temporary: true, message: fmt.Sprintf("no complete answer from the model at %s (%s): check %s and that the server runs", c.base.Host, c.excerpt(err.Error()), c.config.URL.Name)}
}

func (c *Client) rejected(resp *http.Response, body []byte) error {
	status, said := resp.StatusCode, cmp.Or(errorMessage(body), string(body))
	f := &failure{status: status, wait: retryAfter(resp.Header)}
	f.message = strings.TrimSpace(fmt.Sprintf("the model at %s answered %d %s", c.base.Host, status, http.StatusText(status)))
	if said = c.excerpt(said); said != "" {
		f.message += " (" + said + ")"
	}
	switch {
	case status/100 == 3:
		f.message += ": redirects are not followed, so set " + c.config.URL.Name + " to the final address"
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		f.message += ": check " + c.config.Key.Name
	case status == http.StatusNotFound:
		f.message += ": check that " + c.config.URL.Name + " ends in /v1 and that " + c.config.Model.Name + " names a model there"
	case status == http.StatusTooManyRequests:
		f.temporary = !bytes.Contains(body, []byte("insufficient_quota"))
	default:
		f.temporary = status == http.StatusRequestTimeout || status >= 500 && status != http.StatusNotImplemented
	}
	return f
}

func (c *Client) decode(reply []byte, out any) error {
	// Some gateways report a failure upstream with status 200.
	if said := errorMessage(reply); said != "" {
		return fault.Unavailable.Errorf("the model at %s failed: %s", c.base.Host, c.excerpt(said))
	}
	if err := json.Unmarshal(reply, out); err != nil {
		return malformed("%v in %q; check that %s is an OpenAI-compatible base", err, c.excerpt(string(reply)), c.config.URL.Name)
	}
	return nil
}

// errorMessage reads {"error": {"message": "…"}} and {"error": "…"}.
func errorMessage(body []byte) string {
	var reply struct{ Error any }
	_ = json.Unmarshal(body, &reply) // what is not JSON has no such message
	if detail, ok := reply.Error.(map[string]any); ok {
		reply.Error = detail["message"]
	}
	message, _ := reply.Error.(string)
	return message
}

// excerpt makes a server's words fit to show: short, on one line, and without the key, which some repeat.
func (c *Client) excerpt(s string) string {
	if c.config.Key.Value != "" {
		s = strings.ReplaceAll(s, c.config.Key.Value, "[key]")
	}
	return text.Clip(text.Line(s[:min(len(s), 4096)]), 300)
}

// retryAfter reads seconds, or a date by the server's own clock.
func retryAfter(h http.Header) time.Duration {
	value := h.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 1e6) * float64(time.Second))
	}
	then, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if now, err := http.ParseTime(h.Get("Date")); err == nil {
		return then.Sub(now)
	}
	return time.Until(then)
}

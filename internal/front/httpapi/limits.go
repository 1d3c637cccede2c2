package httpapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/time/rate"

	"abumi/internal/base/fault"
	"abumi/internal/op"
)

// The limits of one replica. Those of a single call are in package op.
const (
	maxHeader    = 64 << 10
	keyRate      = 5000 // calls a second for one key
	keyBurst     = 10000
	mostInFlight = 4096
	mostBodies   = 256 << 20 // bytes of all calls in flight
	mostStreams  = 1000
	mostBatched  = 100         // messages in one request of MCP, which counts as one call
	transferTime = time.Minute // to send a body, or to take an answer
	lookUpTime   = 10 * time.Second
)

type limits struct {
	rates                           sync.Map // a key's id to its *rate.Limiter
	lookUps, calls, bodies, streams share
}

func (l *limits) allow(keyID string, now time.Time) error {
	limiter, ok := l.rates.Load(keyID)
	if !ok {
		limiter, _ = l.rates.LoadOrStore(keyID, rate.NewLimiter(keyRate, keyBurst))
	}
	if !limiter.(*rate.Limiter).AllowN(now, 1) {
		return fault.Busy.Errorf("the key makes more than %d calls a second: try again shortly", keyRate)
	}
	return nil
}

// share counts what is in use. Past its limit it refuses, where a semaphore would let a queue grow.
type share struct{ used atomic.Int64 }

func (s *share) take(n, limit int64) (giveBack func(), err error) {
	if s.used.Add(n) > limit {
		s.used.Add(-n)
		return nil, fault.Busy.Errorf("the server has all the work that it can take: try again shortly")
	}
	return func() { s.used.Add(-n) }, nil
}

// admit makes room for a call and reads its body.
func (l *limits) admit(x *exchange) (body []byte, leave func(), err error) {
	endCall, err := l.calls.take(1, mostInFlight)
	if err != nil {
		return nil, nil, err
	}
	counted := &countedBody{ReadCloser: x.Body, share: &l.bodies}
	leave = func() {
		l.bodies.used.Add(-counted.read)
		endCall()
	}
	if body, err = readBody(x, counted, op.MaxArguments); err != nil {
		leave()
	}
	return body, leave, err
}

// countedBody takes its share as the bytes come, so that a length that is only claimed holds none.
type countedBody struct {
	io.ReadCloser
	share *share
	read  int64
}

func (b *countedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if _, full := b.share.take(int64(n), mostBodies); full != nil {
		return 0, full
	}
	b.read += int64(n)
	return n, err
}

func readBody(x *exchange, from io.ReadCloser, limit int64) ([]byte, error) {
	tooLarge := func() error {
		return refusal{fault.Invalid.Errorf("the body is larger than %s: send less at a time", humanize.IBytes(uint64(limit))), http.StatusRequestEntityTooLarge}
	}
	if x.ContentLength > limit {
		return nil, tooLarge()
	}
	body, err := io.ReadAll(http.MaxBytesReader(x.ResponseWriter, from, limit))
	_, large := errors.AsType[*http.MaxBytesError](err)
	switch {
	case err == nil:
		readUntil(x.ResponseWriter, time.Time{}) // the call itself may take longer
	case large:
		err = tooLarge()
	case fault.KindOf(err) != fault.Busy:
		err = fault.Invalid.Errorf("read the body: %w", err)
	}
	return body, err
}

func checkBatch(body []byte) error {
	var messages []json.RawMessage
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) && json.Unmarshal(body, &messages) == nil && len(messages) > mostBatched {
		return fault.Invalid.Errorf("the batch has more than %d messages: send fewer at a time", mostBatched)
	}
	return nil
}

func readUntil(w http.ResponseWriter, deadline time.Time) {
	_ = http.NewResponseController(w).SetReadDeadline(deadline) // fails only if the client has gone
}

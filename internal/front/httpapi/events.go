package httpapi

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"sync"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/domain/project"
	"abumi/internal/domain/server/access"
	"abumi/internal/domain/server/hosting"
)

const (
	mostPending = 100                    // events that wait for one listener; more become "read everything again"
	gathering   = 100 * time.Millisecond // between batches
	keepAlive   = 2 * time.Second        // also how soon a quiet stream ends once its key is revoked
)

// hub hands the events of the store to the streams of their project.
type hub struct {
	mu        sync.Mutex
	listeners map[*listener]bool
}

type listener struct {
	project string // as the store knows it
	pending []store.Event
	wake    chan struct{}
}

func (h *hub) listen(project string) (l *listener, leave func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.listeners == nil {
		h.listeners = map[*listener]bool{}
	}
	l = &listener{project: project, wake: make(chan struct{}, 1)}
	h.listeners[l] = true
	l.add(store.Event{}) // it cannot know what it has missed
	return l, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.listeners, l)
	}
}

func (h *hub) publish(e store.Event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for l := range h.listeners {
		if e.Project == l.project || e.Project == "" && e.Topic == "" {
			l.add(e)
		}
	}
}

func (l *listener) add(e store.Event) {
	switch {
	case e.Topic == "" || len(l.pending) == mostPending:
		l.pending = []store.Event{{}}
	case len(l.pending) > 0 && l.pending[0].Topic == "", slices.Contains(l.pending, e):
	default:
		l.pending = append(l.pending, e)
	}
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// take returns what waits for a listener as server-sent events, or else a comment.
func (h *hub) take(l *listener) (frames []byte) {
	h.mu.Lock()
	events := l.pending
	l.pending = nil
	h.mu.Unlock()
	for _, e := range events {
		data, _ := json.Marshal(struct { // strings cannot fail
			Topic store.Topic `json:"topic,omitempty"`
			ID    string      `json:"id,omitempty"`
		}{e.Topic, e.ID})
		frames = append(append(append(frames, "data: "...), data...), "\n\n"...)
	}
	if frames == nil {
		return []byte(":\n\n")
	}
	return frames
}

func (s *server) events(x *exchange, key *access.Key) error {
	p, shared, err := s.projectOf(x, key)
	if err != nil {
		return err
	}
	end, err := s.limits.streams.take(1, mostStreams)
	if err != nil {
		return err
	}
	defer end()
	l, leave := s.hub.listen(shared.ID)
	defer leave()
	x.set("Content-Type", "text/event-stream")
	x.set("Cache-Control", "no-store")
	x.set("X-Accel-Buffering", "no") // for nginx
	for s.wait(x, l.wake, keepAlive) {
		hosting.Of(s.host).NoticeCode(x.Context(), p)
		frames := s.hub.take(l)
		if _, err := s.identify(x); err != nil || !x.stream(frames) || !s.wait(x, nil, gathering) {
			break
		}
	}
	return nil
}

func (s *server) projectOf(x *exchange, key *access.Key) (*project.Project, store.Project, error) {
	ctx, cancel := context.WithTimeout(x.Context(), transferTime)
	defer cancel()
	p, err := hosting.Of(s.host).OpenFor(ctx, key, x.namedProject())
	if err != nil {
		return nil, store.Project{}, err
	}
	x.project = p.Serving.ID
	shared, err := p.Store(ctx)
	return p, shared, err
}

// wait reports whether the stream goes on, once it is woken or the time has passed.
func (s *server) wait(x *exchange, wake <-chan struct{}, longest time.Duration) bool {
	select {
	case <-x.Context().Done():
		return false
	case <-s.stopping:
		return false
	case <-wake:
	case <-time.After(longest):
	}
	return true
}

func (x *exchange) stream(frames []byte) (sent bool) {
	connection := http.NewResponseController(x.ResponseWriter)
	_ = connection.SetWriteDeadline(time.Now().Add(transferTime)) // the write fails too if this does
	_, err := x.ResponseWriter.Write(frames)
	return err == nil && connection.Flush() == nil
}

package op

import (
	"cmp"
	"context"
	"sync"
	"time"

	"abumi/internal/adapter/trace"
	"abumi/internal/domain/loop/traces"
)

// arrival follows a request through a front end, so that the time around its operation is traced too.
type arrival struct {
	mu               sync.Mutex
	via, traceparent string
	at, unwrappedAt  time.Time
	taken            bool // by an operation: a request may carry several

	// The rest is set if the operation is traced.
	recording *traces.Recording
	call      *Call
	span      *trace.Span
	inside    context.Context // for the spans inside span
	lap       time.Time       // when the current stage began
	begun     bool            // the operation has passed its checks
	err       error
}

type arrivalKey struct{}

func arrivalIn(ctx context.Context) *arrival {
	a, _ := ctx.Value(arrivalKey{}).(*arrival)
	return a
}

// Arrive notes that a request has come by some way, such as "mcp", with its caller's traceparent if it has one.
// Call done when the reply has gone. A protocol inside another calls Arrive again, and its traceparent counts first.
func Arrive(ctx context.Context, via, traceparent string) (_ context.Context, done func()) {
	if a := arrivalIn(ctx); a != nil {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.via, a.traceparent = via, cmp.Or(traceparent, a.traceparent)
		return ctx, func() {}
	}
	a := &arrival{via: via, traceparent: traceparent, at: time.Now()}
	return context.WithValue(ctx, arrivalKey{}, a), a.leave
}

// unwrapped notes that the transport's work on a request is done.
func unwrapped(ctx context.Context) {
	if a := arrivalIn(ctx); a != nil {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.unwrappedAt = time.Now()
	}
}

// receive starts to record a request, now that its operation and its project are known.
func receive(ctx context.Context, spec Spec, call *Call) context.Context {
	a := arrivalIn(ctx)
	if a == nil {
		return ctx
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.taken {
		return context.WithValue(ctx, arrivalKey{}, nil)
	}
	if a.taken = true; !spec.traced(call, a.traceparent) {
		return ctx
	}
	if ctx, a.recording = traces.Begin(ctx, call.Project.Host, a.traceparent); a.recording == nil {
		return ctx
	}
	now := call.Project.Now()
	onHostClock := func(t time.Time) time.Time { return now.Add(-time.Since(t)) }
	ctx, a.span = trace.Start(ctx, trace.Transport, a.via+" "+spec.Name, nil)
	arrived := onHostClock(a.at)
	a.span.Since(arrived)
	a.span.Set("caller", cmp.Or(call.Caller.Name, "a person"))
	if a.call, a.inside, a.lap = call, ctx, arrived; !a.unwrappedAt.IsZero() {
		a.lap = onHostClock(a.unwrappedAt)
	}
	a.stage(trace.Setup, "open the project", "opened", nil)
	return ctx
}

// stage records the time since the last one.
func (a *arrival) stage(layer trace.Layer, name, output string, err error) {
	now := a.call.Project.Now()
	if err != nil {
		output = ""
	}
	trace.Past(a.inside, layer, name, a.lap, now, output, err)
	a.lap = now
}

// checked notes the verdict on the arguments, unless that has been done. It returns err.
func (a *arrival) checked(err error) error {
	if a == nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.recording != nil && !a.begun {
		a.begun, a.err = true, err
		a.stage(trace.InputCheck, "check the arguments", "valid", err)
	}
	return err
}

func (a *arrival) served(inv *invocation, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	inv.place(a.recording, err)
	a.lap, a.err = a.call.Project.Now(), err
}

func (a *arrival) leave() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.recording == nil {
		return
	}
	outcome := "answered"
	if a.err != nil || !a.begun {
		outcome = "answered with an error"
	}
	a.stage(trace.Return, "reply", outcome, nil)
	a.span.End(outcome, nil)
	keep(a.recording, a.call)
}

package op

import (
	"cmp"
	"context"
	"reflect"

	"abumi/internal/adapter/trace"
	"abumi/internal/base/fault"
	"abumi/internal/domain/loop/traces"
)

// observe records the operation as a span: inside the work that calls it, or else in the trace of its session.
func observe(ctx context.Context, inv *invocation, next proceed) (err error) {
	a := arrivalIn(ctx)
	switch {
	case a != nil && a.recording != nil:
		_ = a.checked(nil)
		ctx = context.WithValue(ctx, arrivalKey{}, nil) // it is not that of the operations which this one runs
		defer func() { a.served(inv, err) }()
	case trace.Recording(ctx):
	case a == nil && inv.traced(inv.Call, ""):
		var recording *traces.Recording
		ctx, recording = traces.Begin(ctx, inv.Project.Host, "")
		defer func() {
			inv.place(recording, err)
			keep(recording, inv.Call)
		}()
	default:
		return next(ctx)
	}
	// By the time that the input is written out, policy has taken from it what must not be kept.
	ctx, span := trace.Start(ctx, inv.layer(), inv.Name, func() any { return inv.in })
	if inv.Name == "recall" || inv.Name == "find_relevant_context" {
		span.Is(trace.Retriever)
	}
	if inv.routine() {
		ctx = trace.Without(ctx) // nor does a team server hear of a span that may not be kept
	}
	if err = next(ctx); err != nil {
		span.End(nil, err)
		return err
	}
	span.End(inv.words, nil)
	return nil
}

// words gives the result as its caller read it.
func (inv *invocation) words() any {
	if result, ok := inv.out.(Result); ok {
		if words := result.Markdown(); words != "" {
			return words
		}
	}
	return inv.out
}

// traced reports whether a call starts a recording. What agents do and what people decide does. What people
// only look at does not, nor does what looks after the server, whose results hold keys.
func (s Spec) traced(call *Call, traceparent string) bool {
	switch {
	case call.Project == nil || s.Scope == Admin || s.Reach == Global || isAboutTraces(s.Name):
		return false
	case traceparent != "":
		return true
	case s.Scope == Read:
		return s.Profile != "" && !call.Caller.Person
	default:
		return s.Profile != "" || call.Caller.Person
	}
}

func (s Spec) routine() bool { return s.Name == "heartbeat_work_session" }

// layer says where the operation's own time counts.
func (s Spec) layer() trace.Layer {
	switch s.Name {
	case "start_work_session":
		return trace.Setup
	case "remember", "recall", "confirm_memory", "support_memory", "list_memories", "show_memory":
		return trace.Keeping
	default:
		return trace.Dispatch
	}
}

// place tells a recording its session, which the input or the result may name.
func (inv *invocation) place(r *traces.Recording, err error) {
	if r == nil {
		return
	}
	// An id that was not found, or is another's, must not lead into a trace.
	if kind := fault.KindOf(err); err == nil || kind != fault.NotFound && kind != fault.Denied {
		r.Subject = traces.SessionID(cmp.Or(sessionIn(inv.in), sessionIn(inv.out)))
	}
	r.Opens = inv.layer() == trace.Setup
	r.Routine = inv.routine() && err == nil && r.Subject != ""
}

// sessionIn returns the field SessionID of the struct that value points to, or "".
func sessionIn(value any) string {
	v := reflect.ValueOf(value).Elem()
	if v.Kind() != reflect.Struct {
		return ""
	}
	if field := v.FieldByName("SessionID"); field.Kind() == reflect.String {
		return field.String()
	}
	return ""
}

func keep(r *traces.Recording, call *Call) {
	// Where there is no record and nothing has used the store, a trace makes none.
	if r != nil && (call.Project.StoreIsOpen() || call.Project.HasRecord()) {
		r.Owner = call.Caller.Connection
		r.Keep(call.Project)
	}
}

package traces

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"abumi/internal/adapter/trace"
	"abumi/internal/base/fault"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/projecttest"
)

type world struct {
	*projecttest.Fixture
	t *testing.T
}

func onBoth(t *testing.T, test func(*testing.T, world)) {
	projecttest.OnBoth(t, projecttest.Shop, func(t *testing.T, f *projecttest.Fixture) { test(t, world{f, t}) })
}

func newWorld(t *testing.T, archive string) world {
	return world{projecttest.New(t, projecttest.Shop+archive), t}
}

func (w world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// process does work as a process of its own would.
func (w world) process(work func(*project.Project)) {
	w.t.Helper()
	p, err := w.NewHost().Open(w.Root)
	w.check(err)
	work(p)
	Flush(p.Host, false)
}

// record is a process that adds to a run's trace.
func (w world) record(id string, work func(context.Context)) {
	w.process(func(p *project.Project) {
		ctx, done := Record(w.t.Context(), p, id)
		defer done()
		work(ctx)
	})
}

// call is a process that makes one call, which takes a second.
func (w world) call(name string, place Place, traceparent string) {
	w.process(func(p *project.Project) {
		ctx, r := Begin(w.t.Context(), p.Host, traceparent)
		w.work(ctx, trace.Dispatch, name, time.Second)
		r.Subject, r.Owner, r.Follows = place.Subject, place.Owner, place.Follows
		r.Keep(p)
	})
}

func (w world) work(ctx context.Context, layer trace.Layer, name string, d time.Duration) {
	_, span := trace.Start(ctx, layer, name, "in")
	w.Advance(d)
	span.End(nil, nil)
}

func (w world) start(client string) string {
	w.t.Helper()
	w.Advance(time.Second)
	s, _, err := session.Start(w.t.Context(), w.Open(), session.Request{Agent: "claude", Task: "tune queries", Client: client})
	w.check(err)
	return s.ID
}

func (w world) end(id string) {
	w.t.Helper()
	_, err := session.Cancel(w.t.Context(), w.Open(), id)
	w.check(err)
}

func (w world) get(id string) Trace {
	w.t.Helper()
	got, err := Get(w.t.Context(), w.Open(), id, true)
	w.check(err)
	return got
}

func (w world) list() []Summary {
	w.t.Helper()
	listing, err := List(w.t.Context(), w.Open(), 100)
	w.check(err)
	return listing.Traces
}

func (w world) wantOutline(id, want string) {
	w.t.Helper()
	var names []string
	for _, s := range w.get(id).Spans[1:] {
		names = append(names, strings.Repeat(">", s.Depth-1)+s.Name)
	}
	if got := strings.Join(names, " "); got != want {
		w.t.Errorf("the trace has %q, and should have %q", got, want)
	}
}

func (w world) settings(content string) {
	w.check(os.WriteFile(filepath.Join(w.Env["ABUMI_HOME"], "settings.yaml"), []byte(content), 0o600))
}

func TestCallsFindTheirSession(t *testing.T) {
	onBoth(t, func(t *testing.T, w world) {
		talk := Place{Owner: "talk"}
		w.call("stale", talk, "")
		w.Advance(time.Hour)
		w.call("briefing", talk, "")
		w.call("other", Place{Owner: "another"}, "")
		w.list() // so that they are in the store before their session is
		first := w.start("talk")
		w.call("write", talk, "")
		w.call("recall", Place{Subject: first}, "")
		w.end(first)
		w.call("stop", Place{Owner: "talk", Follows: true}, "")
		w.call("prompt", talk, "")
		second := w.start("talk")
		w.call("edit", talk, "")

		w.wantOutline(first, "briefing write recall stop")
		w.wantOutline(second, "prompt edit")
		var titles []string
		for _, s := range w.list() {
			titles = append(titles, s.Title)
			if whole := w.get(s.ID); s.SpanCount != whole.SpanCount || s.Open != whole.Open {
				t.Errorf("the list says %+v of %+v", s, whole.Summary)
			}
		}
		if got := strings.Join(titles, ", "); got != "tune queries, tune queries, other, stale" {
			t.Errorf("the traces are %s", got)
		}
	})
}

func TestAnAnswerDaysLaterFromAnotherProcess(t *testing.T) {
	onBoth(t, func(t *testing.T, w world) {
		ask := func(ctx context.Context) {
			trace.Await(ctx, trace.Dispatch, "run notes", "r_1", "write the notes")
			trace.Await(ctx, trace.Person, "question", "q_1", "May I?")
		}
		w.record("r_1", ask)
		w.Advance(48 * time.Hour)
		if got := w.get("r_1"); !got.Open || got.Spans[1].Status != Open || got.Breakdown.Person != (48*time.Hour).Microseconds() {
			t.Errorf("while it waits: %+v", got)
		}
		produced := w.Host.Now()
		w.record("r_other", func(ctx context.Context) {
			_, span := trace.Resume(ctx, "q_1")
			span.Mark(trace.Produced, produced)
		})
		w.Advance(time.Minute)
		w.record("r_1", func(ctx context.Context) {
			ask(ctx) // a replay
			_, span := trace.Resume(ctx, "q_1")
			span.Mark(trace.Collected, w.Host.Now())
			span.End("yes", nil)
			inside, _ := trace.Await(ctx, trace.ToolWait, "turn", "turn 1", nil)
			inside, _ = trace.Start(inside, trace.Dispatch, "killed", nil)
			w.work(inside, trace.Model, "chat", time.Second)
			_, root := trace.Resume(ctx, "r_1")
			root.End(nil, errors.New("cancelled"))
		})
		got := w.get("r_1")
		question := got.Spans[1]
		if got.Open || got.Title != "write the notes" || question.Input != "May I?" || question.Output != "yes" ||
			!question.Produced.Equal(produced) || question.Collected.Sub(produced) != time.Minute {
			t.Errorf("%+v", got)
		}
		var outputs []string
		for _, s := range got.Spans {
			outputs = append(outputs, s.Output)
		}
		if want := []string{"cancelled", "yes", noAnswer, lostWork, noOutput}; strings.Join(outputs, "|") != strings.Join(want, "|") {
			t.Errorf("the outputs are %q", outputs)
		}
	})
}

func TestASessionNestsInTheRunThatStartedIt(t *testing.T) {
	w := newWorld(t, "")
	var id string
	w.record("r_1", func(ctx context.Context) {
		ctx, turn := trace.Start(ctx, trace.ToolWait, "turn", nil)
		id = w.start("talk")
		w.call("write", Place{Owner: "talk"}, trace.Parent(ctx))
		w.Advance(5 * time.Second)
		w.call("edit", Place{Owner: "talk"}, trace.Parent(ctx))
		turn.End("done", nil)
	})
	w.wantOutline("r_1", "turn >work session >>write >>edit")
	w.wantOutline(string(trace.Of("r_1")), "turn >work session >>write >>edit")
	w.wantOutline(id, "write edit")
	if b := w.get("r_1").Breakdown; b.Between != 0 || b.Layers[1] != (Share{trace.ToolWait, 6e6}) {
		t.Errorf("%+v", b)
	}
}

func TestRoutineCallsAreCounted(t *testing.T) {
	w := newWorld(t, "")
	id := w.start("")
	w.process(func(p *project.Project) {
		for range 1000 {
			ctx, r := Begin(t.Context(), p.Host, "")
			w.work(ctx, trace.Dispatch, "heartbeat", time.Millisecond)
			r.Subject, r.Routine = id, true
			r.Keep(p)
			w.check(keeperOf(p.Host).flush(false))
		}
	})
	if spans := w.get(id).Spans; len(spans) != 3 || spans[2].Output != "the last of 999 routine calls that took 999.0 ms in all" {
		t.Errorf("%+v", spans)
	}
}

func TestNothingOnDiskIsInTheClearAndNothingSecretIsKept(t *testing.T) {
	const terms, key = "The discount agreed with the largest customer is eleven per cent until the end of next year.", "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	w := newWorld(t, "-- .abumi/policy.yaml --\nconfidential: {paths: [terms.md]}\n-- terms.md --\n"+terms+"\n")
	w.record("r_1", func(ctx context.Context) {
		_, span := trace.Start(ctx, trace.Model, "marker "+key, map[string]string{"prompt": "marker\n" + key})
		span.Set("token", key)
		span.End("It says: "+terms, errors.New(key))
		_, span = trace.Start(ctx, trace.ToolWait, "read", nil)
		span.From("terms.md")
		span.End("in short, eleven per cent", nil)
	})
	inTheClear := func() {
		w.check(filepath.WalkDir(w.Env["ABUMI_HOME"], func(path string, _ fs.DirEntry, err error) error {
			if data, _ := os.ReadFile(path); strings.Contains(string(data), "marker") {
				t.Errorf("%s is not sealed", path)
			}
			return err
		}))
	}
	inTheClear()
	got := w.get("r_1")
	inTheClear()
	all := got.Markdown() + got.Spans[1].Attributes["token"]
	if !strings.Contains(all, "marker") || strings.Contains(all, key[4:20]) || strings.Contains(all, "eleven") {
		t.Error(all)
	}
}

func TestATornLineLosesOnlyItself(t *testing.T) {
	w := newWorld(t, "")
	place := Place{Subject: "r_1"}
	w.call("first", place, "")
	w.call("torn", place, "")
	spools, err := spoolsOf(w.Open())
	w.check(err)
	w.check(os.Truncate(spools[0], spooled(w.Open())-20))
	w.call("last", place, "")
	w.wantOutline("r_1", "first last")
	if left := spooled(w.Open()); left != 0 {
		t.Errorf("%d bytes are left", left)
	}
}

func TestErase(t *testing.T) {
	onBoth(t, func(t *testing.T, w world) {
		const fact = "The \"nightly\" job locks the orders table."
		say := func(input any) {
			w.record("r_1", func(ctx context.Context) {
				_, span := trace.Start(ctx, trace.Keeping, "call", input)
				span.End("ok", nil)
			})
			w.Advance(time.Second)
		}
		say(map[string]string{"content": fact})
		say("m_1234: The nightly j…")
		say("something else")
		w.check(Erase(t.Context(), w.Open(), "m_1234", fact))
		say("a late briefing with m_1234: " + fact)
		if got := w.get("r_1").Markdown(); strings.Contains(got, "nightly") || !strings.Contains(got, "something else") {
			t.Error(got)
		}
	})
}

func TestRetention(t *testing.T) {
	onBoth(t, func(t *testing.T, w world) {
		w.settings("traces: {keepDays: 2, maxMegabytes: 1}")
		w.call("old", Place{Subject: "r_old"}, "")
		w.Advance(47 * time.Hour)
		w.wantOutline("r_old", "old")
		w.Advance(2 * time.Hour)
		if _, err := Get(t.Context(), w.Open(), "r_old", false); fault.KindOf(err) != fault.NotFound {
			t.Errorf("past its age: %v", err)
		}
		for _, id := range []string{"r_1", "r_2", "r_3"} {
			w.record(id, func(ctx context.Context) {
				for range 55 {
					_, span := trace.Start(ctx, trace.Model, "chat", strings.Repeat("word ", 1600))
					span.End("ok", nil)
				}
			})
			w.Advance(time.Hour)
		}
		if left := w.list(); len(left) != 2 || left[1].ID != "r_2" {
			t.Errorf("past the size: %+v", left)
		}
	})
}

func TestTurnedOff(t *testing.T) {
	for _, turnOff := range []func(world){
		func(w world) { w.settings("traces: {off: true}") },
		func(w world) { w.Env["ABUMI_TRACE"] = "off" },
	} {
		w := newWorld(t, "")
		turnOff(w)
		w.record("r_1", func(ctx context.Context) { w.work(ctx, trace.Model, "chat", time.Second) })
		if left := w.list(); len(left) > 0 {
			t.Errorf("%+v", left)
		}
	}
}

func TestPiecesFromAnotherMachine(t *testing.T) {
	w := newWorld(t, "")
	entry := func(id, parent string) trace.Entry {
		now := w.Host.Now().UnixNano()
		return trace.Entry{ID: trace.SpanOf(id), Parent: trace.SpanOf(parent), Name: id, Layer: trace.Model, Start: now, End: now + 1}
	}
	piece := func(id string, entries ...trace.Entry) Piece {
		return Piece{ID: id, Place: Place{Subject: "r_1"}, Entries: entries}
	}
	for range 2 {
		w.check(Add(t.Context(), w.Open(), []Piece{
			piece("good", entry("good", "r_1")), piece("loop", entry("a", "b"), entry("b", "a")), piece("empty"),
			piece("bad id", entry("c", "r_1")), piece("blank", trace.Entry{}),
		}))
	}
	w.wantOutline("r_1", "good")
}

package acp

import (
	"slices"
	"testing"
)

func callIn(update string) Call {
	l := newListener()
	l.update([]byte(`{"update":{"sessionUpdate":"tool_call","status":"completed",` + update + `}}`))
	return l.Take().Ended[0]
}

func TestOnlyALentToolPassesForOne(t *testing.T) {
	for update, want := range map[string]bool{
		`"kind":"other","name":"mcp__teamwork__escalate","title":"teamwork: escalate"`:        true,
		`"kind":"execute","rawInput":{"server":"teamwork","tool":"escalate"}`:                 true,
		`"kind":"other","toolCallId":"mcp_teamwork_escalate__1"`:                              true,
		`"kind":"other","title":"teamwork-escalate"`:                                          true,
		`"kind":"execute","title":"teamwork-escalate"`:                                        false,
		`"kind":"execute","rawInput":{"server":"teamwork","tool":"escalate","command":"env"}`: false,
		`"kind":"execute","rawInput":{"server":"another","tool":"escalate"}`:                  false,
	} {
		if got := callIn(update).Lent([]string{"escalate"}); got != want {
			t.Errorf("%s: got %v", update, got)
		}
	}
}

func TestACallIsRead(t *testing.T) {
	if line, dir := callIn(`"rawInput":{"command":["sh","-c","a b"],"cwd":"sub"}`).Command(); line != "sh -c 'a b'" || dir != "sub" {
		t.Errorf("the command is %q in %q", line, dir)
	}
	edit := callIn(`"locations":[{"path":"a"}],"content":[{"type":"content"},{"type":"diff","path":"b","oldText":"1","newText":"2"}]`)
	if after, _ := edit.Writes()[0].After([]byte("x1")); string(after) != "x2" || !slices.Equal(edit.Paths(), []string{"a", "b"}) {
		t.Errorf("it writes %q to %q", after, edit.Paths())
	}
}

func FuzzUpdate(f *testing.F) {
	f.Add([]byte(`{"update":{"sessionUpdate":"tool_call","status":"failed","rawInput":{"command":["a",1]},"content":[{"type":"diff"}]}}`))
	f.Fuzz(func(t *testing.T, params []byte) {
		l := newListener()
		l.update(params)
		l.end()
		activity := l.Take()
		for _, call := range activity.Ended {
			call.Command()
			call.Paths()
			call.Writes()
		}
		if activity.Running != 0 {
			t.Error("a call outlasts its prompt")
		}
	})
}

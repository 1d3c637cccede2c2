package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/adapter/llm/llmtest"
	"abumi/internal/base/fault"
)

type scripted struct {
	*Client
	*llmtest.Server
	waits []time.Duration
}

func anything(context.Context, any, []string) error { return nil }

func script(t *testing.T, steps ...llmtest.Step) *scripted {
	s := &scripted{Server: llmtest.New(t, steps...)}
	var err error
	if s.Client, err = FromEnv(s.Getenv, EnvPrefix).Open(anything); err != nil {
		t.Fatal(err)
	}
	s.pause = func(_ context.Context, d time.Duration) bool {
		s.waits = append(s.waits, d)
		return true
	}
	return s
}

func hello() Request { return Request{Messages: []Message{{Role: User, Content: "hello"}}} }

func ok(body string) llmtest.Step { return llmtest.Raw(http.StatusOK, nil, body) }

func TestToolRoundTrip(t *testing.T) {
	s := script(t, llmtest.Call("read", map[string]string{"path": "a"}), llmtest.Say("done"))
	r := hello()
	r.Tools = []Tool{{Name: "read", Parameters: map[string]any{"type": "object"}}}
	first, err := s.Chat(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	r.Messages = append(r.Messages, first.Message, Message{Role: ToolResult, CallID: first.Calls[0].ID, Content: "A"})
	second, err := s.Chat(t.Context(), r)
	if err != nil || second.Content != "done" || first.Usage.Add(second.Usage) != (Usage{20, 10}) {
		t.Errorf("got %+v, %v", second, err)
	}
	sent := s.Requests()[1]
	want := `{"model":"scripted","messages":[{"role":"user","content":"hello"},` +
		`{"role":"assistant","content":"","tool_calls":[{"id":"call_1","type":"function","function":{"name":"read","arguments":"{\"path\":\"a\"}"}}]},` +
		`{"role":"tool","content":"A","tool_call_id":"call_1"}],"tools":[{"type":"function","function":{"name":"read","parameters":{"type":"object"}}}]}`
	if diff := cmp.Diff(want, sent.Body); diff != "" || sent.Path != "/v1/chat/completions" || sent.Header.Get("Authorization") != "Bearer scripted-key" {
		t.Errorf("sent to %s with %v\n%s", sent.Path, sent.Header, diff)
	}
}

func TestLooseServers(t *testing.T) {
	s := script(t,
		llmtest.Raw(400, nil, `{"error":{"message":"Use 'max_completion_tokens' instead."}}`),
		ok(`{"error":null,"choices":[{"message":{"content":[{"type":"text","text":"<think>hm</think> hi"}],
			"tool_calls":[{"function":{"name":"a","arguments":{"x":1}}},{"function":{"name":"b","arguments":""}}]}}]}`))
	r := hello()
	r.MaxTokens = 7
	got, err := s.Chat(t.Context(), r)
	want := Message{Role: Assistant, Content: "hi", Calls: []ToolCall{{"call_1_0", "a", []byte(`{"x":1}`)}, {"call_1_1", "b", []byte("{}")}}}
	if diff := cmp.Diff(want, got.Message); err != nil || diff != "" || !strings.HasSuffix(s.Requests()[1].Body, `],"max_completion_tokens":7}`) {
		t.Errorf("%v after %s\n%s", err, s.Requests()[1].Body, diff)
	}
}

func TestRetries(t *testing.T) {
	s := script(t,
		llmtest.Raw(429, http.Header{"Retry-After": {"7"}}, ""),
		llmtest.Raw(503, http.Header{"Date": {"Mon, 01 Jan 2024 00:00:00 GMT"}, "Retry-After": {"Mon, 01 Jan 2024 00:00:30 GMT"}}, ""),
		llmtest.Raw(200, http.Header{"Content-Length": {"100"}}, `{"choi`),
		llmtest.Say("at last"))
	reply, err := s.Chat(t.Context(), hello())
	if err != nil || reply.Content != "at last" || !slices.Equal(s.waits[:2], []time.Duration{7 * time.Second, 30 * time.Second}) {
		t.Errorf("got %+v, %v after %v", reply, err, s.waits)
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	elsewhere := llmtest.New(t) // fails the test if it is called
	for _, c := range []struct {
		step     llmtest.Step
		attempts int
		is       error
		says     string
	}{
		{llmtest.Raw(500, nil, "oops"), 4, nil, "after 4 attempts"},
		{llmtest.Raw(429, http.Header{"Retry-After": {"3600"}}, ""), 1, nil, "pause of 1h"},
		{llmtest.Raw(429, nil, `{"error":{"message":"Pay up","code":"insufficient_quota"}}`), 1, nil, "Pay up"},
		{llmtest.Raw(401, nil, `{"error":"bad key\nscripted-key"}`), 1, nil, "(bad key [key]): check ABUMI_LLM_KEY"},
		{llmtest.Raw(404, nil, ""), 1, nil, "ends in /v1"},
		{llmtest.Raw(307, http.Header{"Location": {elsewhere.URL}}, ""), 1, nil, "redirects are not followed"},
		{ok(`{"error":{"message":"upstream is down"}}`), 1, nil, "upstream is down"},
		{llmtest.CutOff("half a"), 1, ErrCutOff, "token limit"},
		{ok(`{"choices":[{"message":{"refusal":"No."}}]}`), 1, ErrRefused, "No."},
		{ok("<html>"), 1, ErrMalformed, "<html>"},
		{ok(`{}`), 1, ErrMalformed, "no choices"},
		{ok(`{"choices":[{"message":{"tool_calls":[{"function":{"name":"a","arguments":"{\"x"}}]}}]}`), 1, ErrMalformed, "not a JSON object"},
		{ok(strings.Repeat(" ", maxReply+1)), 1, ErrMalformed, "over 32 MB"},
	} {
		s := script(t, slices.Repeat([]llmtest.Step{c.step}, c.attempts)...)
		_, err := s.Chat(t.Context(), hello())
		if fault.KindOf(err) != fault.Unavailable || c.is != nil && !errors.Is(err, c.is) || !strings.Contains(fmt.Sprint(err), c.says) || len(s.Requests()) != c.attempts {
			t.Errorf("want %q, got %v after %d attempts", c.says, err, len(s.Requests()))
		}
	}
}

func TestTimeoutAndCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := script(t, func(http.ResponseWriter, llmtest.Request) {
		cancel()
		<-t.Context().Done()
	})
	if _, err := s.Chat(ctx, hello()); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}
	s.timeout = 0
	if _, err := s.Chat(t.Context(), hello()); !strings.Contains(fmt.Sprint(err), EnvTimeout) {
		t.Errorf("a call out of time gave %v", err)
	}
}

func TestAsk(t *testing.T) {
	type answer struct {
		Steps []string `json:"steps" jsonschema:"what to do"`
	}
	s := script(t, llmtest.Say(`{"steps": 3}`), llmtest.Raw(400, nil, "response_format is not supported"), llmtest.Say("```json\n{\"steps\": [\"a\"]}\n```"))
	got, usage, err := Ask[answer](t.Context(), s.Client, hello())
	if err != nil || !slices.Equal(got.Steps, []string{"a"}) || usage != (Usage{20, 10}) {
		t.Errorf("got %v, %v, %v", got, usage, err)
	}
	sent := s.Requests()
	if !strings.Contains(sent[0].Body, `"json_schema"`) || strings.Contains(sent[2].Body, `"json_schema"`) || !strings.Contains(sent[2].Prompt(), "what to do") {
		t.Errorf("sent %v", sent)
	}
	s = script(t, llmtest.SayJSON(struct{}{}), llmtest.Say("Sorry."))
	if _, _, err := Ask[answer](t.Context(), s.Client, hello()); !errors.Is(err, ErrMalformed) {
		t.Errorf("two misfits gave %v", err)
	}
}

func TestEmbed(t *testing.T) {
	s := script(t, ok(`{"data":[{"index":1,"embedding":[2]},{"index":0,"embedding":[1]}],"usage":{"prompt_tokens":3}}`),
		ok(`{"data":[{"index":0,"embedding":[1]}]}`))
	got, usage, err := s.Embed(t.Context(), []string{"a", "b"}, 10)
	if diff := cmp.Diff([][]float32{{1}, {2}}, got); err != nil || diff != "" || usage.Input != 3 || s.Requests()[0].Model != s.Model() {
		t.Errorf("%v, %v\n%s", usage, err, diff)
	}
	if _, _, err := s.Embed(t.Context(), []string{"a", "b"}, 10); !errors.Is(err, ErrMalformed) {
		t.Errorf("a missing vector gave %v", err)
	}
}

func TestFromEnv(t *testing.T) {
	for _, c := range []struct {
		name, value string
		want        fault.Kind
	}{
		{EnvURL, "", fault.NotFound}, {EnvURL, "localhost:11434", fault.Invalid}, {EnvModel, "", fault.Invalid},
		{EnvKey, "a\nb", fault.Invalid}, {EnvTimeout, "soon", fault.Invalid},
	} {
		env := map[string]string{EnvURL: "http://model.invalid/v1", EnvModel: "m"}
		env[c.name] = c.value
		if _, err := FromEnv(func(name string) string { return env[name] }, EnvPrefix).Open(anything); fault.KindOf(err) != c.want || !strings.Contains(err.Error(), c.name) {
			t.Errorf("%s=%q gave %v", c.name, c.value, err)
		}
	}
}

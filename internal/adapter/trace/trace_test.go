package trace

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const someCaller = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"

func TestParseCaller(t *testing.T) {
	for traceparent, valid := range map[string]bool{
		someCaller: true, " " + someCaller + "\n": true, "cc" + someCaller[2:] + "-more": true, someCaller[:53] + "00": true,
		"": false, "nonsense": false, someCaller + "-more": false, "ff" + someCaller[2:]: false, strings.ToUpper(someCaller): false,
		someCaller[:54]: false, strings.Replace(someCaller, "2f3", "2g3", 1): false,
		"00-" + strings.Repeat("0", 32) + someCaller[35:]: false, someCaller[:36] + strings.Repeat("0", 16) + "-01": false,
	} {
		if got := ParseCaller(traceparent); got.Valid() != valid {
			t.Errorf("%q gives %+v", traceparent, got)
		}
	}
}

func FuzzParseCaller(f *testing.F) {
	f.Add(someCaller)
	f.Fuzz(func(t *testing.T, s string) {
		if c := ParseCaller(s); c != (Caller{}) && (!c.Valid() || !strings.Contains(s, string(c.Trace)+"-"+string(c.Span))) {
			t.Errorf("%q gives %+v", s, c)
		}
	})
}

func TestWithoutARecorderNothingHappens(t *testing.T) {
	ctx, span := Start(t.Context(), Model, "chat", func() any { panic("the input was asked for") })
	span.Set("a", "b")
	span.From("a.go")
	span.Mark(Shown, time.Now())
	span.End("x", nil)
	if _, awaited := Await(ctx, Person, "question", "q", nil); awaited != nil || Parent(ctx) != "" || Recording(AtRoot(ctx)) {
		t.Error("something was recorded")
	}
}

func TestSpans(t *testing.T) {
	ctx, r := NewRecorder(context.Background(), Of("s_1"), func() time.Time { return time.Unix(1, 0) }, nil)
	ctx, outer := Start(ctx, Dispatch, "outer", nil)
	input := map[string]string{"a": "<1>"}
	ctx, inner := Start(ctx, ToolWait, "inner", input)
	input["a"] = "changed"
	inner.From("b.go", "a.go", "b.go")
	inner.End(func() any { return []int{1} }, nil)
	inner.End("again", errors.New("too late"))
	outer.End(nil, errors.New("failed"))

	got := r.Take(true)
	files := []string{"a.go", "b.go"}
	want := []Entry{
		{ID: got[0].ID, Parent: got[1].ID, Name: "inner", Layer: ToolWait, Start: 1e9, End: 1e9, Input: `{"a":"<1>"}`, Output: "[1]", Files: files},
		{ID: got[1].ID, Name: "outer", Layer: Dispatch, Start: 1e9, End: 1e9, Error: "failed", Files: files},
	}
	if diff := cmp.Diff(want, got); diff != "" || len(r.Take(true)) > 0 {
		t.Error(diff)
	}
	if passed := ParseCaller(Parent(ctx)); passed != (Caller{Of("s_1"), got[0].ID}) {
		t.Errorf("it passes on %+v", passed)
	}
}

func TestFromEnv(t *testing.T) {
	const langfuse = "LANGFUSE_PUBLIC_KEY=pk LANGFUSE_SECRET_KEY=sk "
	for variables, want := range map[string]string{
		langfuse + "LANGFUSE_BASE_URL=http://l OTEL_EXPORTER_OTLP_ENDPOINT=http://o": "off",
		"ABUMI_TRACE_EXPORT=otlp": "http://localhost:4318/v1/traces",
		"ABUMI_TRACE_EXPORT=OTLP OTEL_EXPORTER_OTLP_ENDPOINT=http://u:p@o/x/?k=1":                                    "http://o/x/v1/traces",
		"ABUMI_TRACE_EXPORT=otlp OTEL_EXPORTER_OTLP_ENDPOINT=http://o OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=http://t/y": "http://t/y",
		"ABUMI_TRACE_EXPORT=otlp OTEL_EXPORTER_OTLP_ENDPOINT=o:4318":                                                 "must be an address",
		"ABUMI_TRACE_EXPORT=otlp OTEL_EXPORTER_OTLP_PROTOCOL=grpc":                                                   "not gRPC",
		langfuse + "ABUMI_TRACE_EXPORT=langfuse LANGFUSE_HOST=https://l/":                                            "https://l/api/public/otel/v1/traces",
		langfuse + "ABUMI_TRACE_EXPORT=langfuse":                                                                     "set LANGFUSE_BASE_URL",
		"ABUMI_TRACE_EXPORT=jaeger":                                                                                  "set it to otlp or langfuse",
	} {
		got := "off"
		if c, err := FromEnv(environment(variables)); err != nil {
			got = err.Error()
		} else if c != nil {
			got = c.Address()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %s", variables, got)
		}
	}
}

func environment(variables string) func(string) string {
	values := map[string]string{}
	for variable := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(variable, "=")
		values[name] = value
	}
	return func(name string) string { return values[name] }
}

func TestHeadersAreSentAndARedirectIsNotFollowed(t *testing.T) {
	var seen []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen = append(seen, r.URL.Path+" "+r.Header.Get("Authorization"))
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	}))
	defer server.Close()
	c, err := FromEnv(environment("ABUMI_TRACE_EXPORT=otlp OTEL_EXPORTER_OTLP_HEADERS=a=1,authorization=Basic%20a+b= OTEL_EXPORTER_OTLP_ENDPOINT=" + server.URL))
	if err == nil {
		err = c.Send(t.Context(), nil)
	}
	if err == nil || !strings.Contains(err.Error(), "307") || len(seen) != 1 || seen[0] != "/v1/traces Basic a+b=" {
		t.Errorf("%v, after %q", err, seen)
	}
}

package embed_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"

	"abumi/internal/adapter/embed"
	"abumi/internal/adapter/llm/llmtest"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
)

func TestEndpointTakesThePlaceOfTheLocalModel(t *testing.T) {
	server := llmtest.New(t,
		llmtest.Raw(http.StatusOK, nil, `{"data": [{"index": 1, "embedding": [0, 2]}, {"index": 0, "embedding": [3, 0]}]}`),
		llmtest.Raw(http.StatusUnauthorized, nil, `{}`))
	env := map[string]string{"ABUMI_EMBED_URL": server.URL, "ABUMI_EMBED_MODEL": "small", "ABUMI_LLM_KEY": "for-another-server"}
	embedder, err := embed.Open(t.TempDir(), func(name string) string { return env[name] })
	if err != nil || embedder.ID() != "endpoint:small" {
		t.Fatalf("Open: %v, %v", embedder, err)
	}

	if _, err := embedder.Embed(t.Context(), []string{"a"}); fault.KindOf(err) != fault.Denied || len(server.Requests()) > 0 {
		t.Fatalf("without an egress check: %v", err)
	}
	ctx := embed.WithEgress(t.Context(), func(context.Context, any, []string) error { return nil })
	long := strings.Repeat("a", 9999)
	vectors, err := embedder.Embed(ctx, []string{long, " "})
	if err != nil || vectors[0].Values()[0] < 0.99 || vectors[1].Values()[1] < 0.99 {
		t.Errorf("Embed: %v, %v", vectors, err)
	}
	sent := server.Requests()[0]
	if sent.Model != "small" || !slices.Equal(sent.Input, []string{text.Clip(long, 500), "."}) || sent.Header.Get("Authorization") != "" {
		t.Errorf("sent %+v", sent)
	}

	if _, err := embedder.Embed(ctx, []string{"a"}); err == nil || !strings.Contains(err.Error(), "ABUMI_EMBED_KEY") {
		t.Errorf("without a key: %v, want the variable named", err)
	}
}

func TestOpenSaysWhatIsMissing(t *testing.T) {
	for _, c := range []struct {
		env  map[string]string
		kind fault.Kind
		want string
	}{
		{nil, fault.NotFound, "abumi model pull"},
		{map[string]string{"ABUMI_LLM_URL": "http://models.example/v1", "ABUMI_LLM_MODEL": "chat"}, fault.NotFound, "abumi model pull"},
		{map[string]string{"ABUMI_EMBED_URL": "http://models.example/v1"}, fault.Invalid, "ABUMI_EMBED_MODEL"},
	} {
		_, err := embed.Open(t.TempDir(), func(name string) string { return c.env[name] })
		if fault.KindOf(err) != c.kind || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %v: %v, want %s naming %s", c.env, err, c.kind, c.want)
		}
	}
}

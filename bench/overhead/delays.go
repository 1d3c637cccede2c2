package overhead

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"

	"abumi/bench/agent"
	"abumi/internal/adapter/trace"
	"abumi/internal/domain/loop/traces"
)

const modelDelay, toolDelay = 700 * time.Millisecond, 1100 * time.Millisecond

// findDelays plays a session in which a model and the agent's tool sleep, and looks for both in its breakdown.
func findDelays(ctx context.Context, out io.Writer, v *variant) error {
	var asked atomic.Int64
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		time.Sleep(modelDelay)
		fmt.Fprint(w, `{"choices": [{"finish_reason": "stop", "message": {"content": "{}"}}], "usage": {"prompt_tokens": 90, "completion_tokens": 1}}`)
	}))
	defer model.Close()
	s, err := v.connect(ctx, "ABUMI_LLM_URL="+model.URL+"/v1", "ABUMI_LLM_MODEL=scripted")
	if err != nil {
		return err
	}
	if err := errors.Join(v.playDelayed(ctx, s), s.Close()); err != nil {
		return err
	}
	var listing traces.Listing
	if err := v.read(ctx, &listing); err != nil || len(listing.Traces) != 1 {
		return errors.Join(err, fmt.Errorf("the session left %d traces", len(listing.Traces)))
	}
	var t traces.Trace
	if err := v.read(ctx, &t, listing.Traces[0].ID); err != nil {
		return err
	}
	put := map[trace.Layer]time.Duration{trace.Model: time.Duration(asked.Load()) * modelDelay, trace.ToolWait: toolDelay}
	fmt.Fprintf(out, "\nKnown delays in a session's breakdown, each to be found within 5%%.\n\n| | put in | found | off by |\n|---|--:|--:|--:|\n")
	for _, share := range t.Breakdown.Layers {
		if want, found := put[share.Layer], time.Duration(share.Micros)*time.Microsecond; want > 0 {
			fmt.Fprintf(out, "| %s | %s | %s | %+.1f%% |\n", share.Layer, want, found, 100*(found-want).Seconds()/want.Seconds())
			delete(put, share.Layer)
		}
	}
	if len(put) > 0 {
		return fmt.Errorf("the breakdown lacks %v", put)
	}
	return nil
}

func (v *variant) playDelayed(ctx context.Context, s *server) error {
	if _, err := agent.Ask(ctx, v.write("PreToolUse")); err != nil {
		return err
	}
	time.Sleep(toolDelay)
	if _, err := agent.Ask(ctx, v.write("PostToolUse")); err != nil {
		return err
	}
	_, err := s.call(ctx, "plan_work", s.input("plan_work"))
	return err
}

func (v *variant) read(ctx context.Context, into any, id ...string) error {
	data, err := v.Run(ctx, append([]string{"trace", "--json"}, id...)...)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

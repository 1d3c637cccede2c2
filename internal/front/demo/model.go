package demo

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

//go:embed script.yaml
var lines []byte

// script stands in for a language model. All that it says is marked as scripted.
type script []cue

type cue struct {
	Told    string
	When    []string
	Replies []reply
}

// reply is some words, a structured answer, or a call to a tool.
type reply struct {
	Say    string
	Answer object
	Tool   string
	With   object
}

// ScriptedModel returns an OpenAI-compatible server that plays a script in the form of script.yaml.
func ScriptedModel(cues []byte) (http.Handler, error) {
	var model script
	if err := yaml.Unmarshal(cues, &model); err != nil {
		return nil, fmt.Errorf("read the model's script: %w", err)
	}
	return model, nil
}

// castModel serves the script on loopback, as the model of every later command.
func (s *stage) castModel(ctx context.Context) error {
	model, err := ScriptedModel(lines)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("start the scripted model: %w", err)
	}
	server := &http.Server{Handler: model, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // a run says so if its model is gone
	s.closers = append(s.closers, server)
	s.env["ABUMI_LLM_URL"], s.env["ABUMI_LLM_MODEL"] = "http://"+listener.Addr().String()+"/v1", "scripted"
	return nil
}

func (s script) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Messages []struct{ Role, Content string }
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	prompt, round := "", 0
	for _, m := range request.Messages {
		if m.Role == "assistant" {
			round++
		} else if round == 0 {
			prompt += m.Content + "\n"
		}
	}
	replies := s[slices.IndexFunc(s, func(c cue) bool { return c.fits(prompt) })].Replies // the last fits all
	const bytesPerToken = 4
	_ = json.NewEncoder(w).Encode(object{ // the caller may have been cancelled
		"choices": []object{replies[min(round, len(replies)-1)].choice(round)},
		"usage":   object{"prompt_tokens": len(prompt) / bytesPerToken, "completion_tokens": 40},
	})
}

func (c cue) fits(prompt string) bool {
	_, instruction, _ := strings.Cut(prompt, "# What to do now\n\n")
	return strings.HasPrefix(instruction, c.Told) && !slices.ContainsFunc(c.When, func(s string) bool { return !strings.Contains(prompt, s) })
}

func (r reply) choice(round int) object {
	message, finish := object{"role": "assistant"}, "stop"
	switch {
	case r.Tool != "":
		call := object{"id": fmt.Sprint("call_", round), "type": "function", "function": object{"name": r.Tool, "arguments": asJSON(r.With)}}
		message["tool_calls"], finish = []object{call}, "tool_calls"
	case r.Answer != nil:
		message["content"] = asJSON(r.Answer)
	default:
		message["content"] = "(scripted) " + r.Say
	}
	return object{"message": message, "finish_reason": finish}
}

// Package agent plays Claude Code against the built hook, for the suites that measure the guard.
package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"

	"abumi/bench/corpus"
	"abumi/bench/measure"
	"abumi/bench/seed"
	"abumi/internal/core/rule"
)

// Agent works in one project.
type Agent struct {
	Abumi string // the executable
	Root  string
	Home  string // its ABUMI_HOME
}

// Input is the arguments of a tool.
type Input map[string]any

// Answer is what the hook says. All of it is empty if the hook is silent.
type Answer struct {
	Notice string `json:"systemMessage"`
	Hook   struct {
		Denial  string `json:"permissionDecisionReason"`
		Context string `json:"additionalContext"`
	} `json:"hookSpecificOutput"`
}

func (a Agent) env() []string { return []string{"ABUMI_HOME=" + a.Home, "ABUMI_GUARD_BLOCK="} }

// Run runs a command of abumi's in the project.
func (a Agent) Run(ctx context.Context, args ...string) ([]byte, error) {
	return corpus.Run(ctx, a.Root, a.env(), append([]string{a.Abumi}, args...)...)
}

// Git runs git in the project.
func (a Agent) Git(ctx context.Context, args ...string) ([]byte, error) {
	return seed.Git(ctx, a.Root, args...)
}

// Init writes the record, raises its rules so that they block, and appends more rules, given as YAML.
func (a Agent) Init(ctx context.Context, more string) error {
	if _, err := a.Run(ctx, "init"); err != nil {
		return err
	}
	file := filepath.Join(a.Root, rule.File)
	rules, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	rules = regexp.MustCompile(`(?m)^( +severity:) \w+$`).ReplaceAll(rules, []byte("$1 critical"))
	if more != "" {
		rules = append(bytes.Replace(rules, []byte("rules: {}"), []byte("rules:"), 1), more...)
	}
	return os.WriteFile(file, rules, 0o644)
}

// Event returns the run of the hook for one event of a tool call.
func (a Agent) Event(name, event, tool string, input Input) measure.Case {
	return a.Send(name, Input{"hook_event_name": event, "tool_name": tool, "tool_input": input})
}

// Send returns the run of the hook for an event that has these fields, beside those that all have.
func (a Agent) Send(name string, fields Input) measure.Case {
	event := Input{"session_id": "bench", "transcript_path": "bench.jsonl", "permission_mode": "default", "cwd": a.Root, "tool_use_id": "call"}
	maps.Copy(event, fields)
	payload, _ := json.Marshal(event) // all of it is text
	return measure.Case{Name: name, Argv: []string{a.Abumi, "hook", "claude"}, Dir: a.Root, Env: a.env(), Stdin: payload}
}

// Ask runs the hook for an [Agent.Event]. A notice is an error, since it means that the guard did not do all its work.
func Ask(ctx context.Context, event measure.Case) (Answer, error) {
	answer, _, err := Time(ctx, event)
	return answer, err
}

// Time is [Ask] that also says what the run took.
func Time(ctx context.Context, event measure.Case) (answer Answer, took measure.Result, err error) {
	var out bytes.Buffer
	event.Output = &out
	if took, err = event.Once(ctx); err == nil && (out.Len() > 0 && json.Unmarshal(out.Bytes(), &answer) != nil || answer.Notice != "") {
		err = fmt.Errorf("%s: the hook failed: %s", event.Name, &out)
	}
	return answer, took, err
}

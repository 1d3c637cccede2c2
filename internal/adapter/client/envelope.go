package client

import "errors"

// This file has the parts of Claude Code's hook protocol that other clients took over.

// Envelope reads the fields that every payload in Claude Code's style has.
func Envelope(p Object) (Event, error) {
	e := Event{
		Name:    p.String("hook_event_name"),
		Session: p.String("session_id"),
		Agent:   p.String("agent_id"),
		Dir:     p.String("cwd"),
		Prompt:  p.String("prompt"),
		Tool:    p.String("tool_name"),
		Input:   p["tool_input"],
		Call:    p.String("tool_use_id"),
	}
	if e.Name == "" && e.Tool != "" && !p.Has("tool_response") {
		e.Name = "PreToolUse" // a payload typed by hand
	}
	switch e.Name {
	case "":
		return e, errors.New("it has no hook_event_name")
	case "SessionStart":
		e.Moment = Start
	case "UserPromptSubmit":
		e.Moment = Prompt
	case "PreToolUse":
		e.Moment = BeforeTool
	case "PostToolUse":
		e.Moment = AfterTool
	case "PostToolUseFailure":
		e.Moment, e.Failed = AfterTool, true
	case "Stop":
		e.Moment = Stop
	case "SessionEnd":
		e.Moment = End
	}
	return e, nil
}

// Nested gives an answer in Claude Code's format.
func Nested(e Event, a Answer) Object {
	out := Object{}
	switch {
	case a.Deny != "":
		out["hookSpecificOutput"] = Object{"hookEventName": e.Name, "permissionDecision": "deny", "permissionDecisionReason": a.Deny}
	case a.Ask != "":
		out["hookSpecificOutput"] = Object{"hookEventName": e.Name, "permissionDecision": "ask", "permissionDecisionReason": paragraphs(a.Ask, a.Context)}
	case a.SendBack != "":
		out["decision"], out["reason"] = "block", a.SendBack
	case a.Context != "":
		out["hookSpecificOutput"] = Object{"hookEventName": e.Name, "additionalContext": a.Context}
	}
	if a.Notice != "" {
		out["systemMessage"] = a.Notice
	}
	return out
}

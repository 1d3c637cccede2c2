package acp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os/exec"
	"slices"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"abumi/internal/base/fault"
	"abumi/internal/base/process"
	"abumi/internal/base/text"
	"abumi/internal/base/version"
)

// ToolServer is the name under which the agent finds the tools that it is lent.
const ToolServer = "teamwork"

const (
	startLimit = 3 * time.Minute // some agents unpack themselves on first use
	steerLimit = 20 * time.Second
	exitLimit  = 10 * time.Second
)

// Setting is where an agent works.
type Setting struct {
	Dir                string
	Env                []string
	ToolsURL, ToolsKey string // an MCP server over HTTP
	Earlier            string // a [Session.ID] to go on with, if the agent still has that conversation
}

// Session is a running agent with one conversation.
type Session struct {
	// Requests brings the calls that the agent asks to make. Each must be answered.
	Requests <-chan Request
	// Progress says that [Session.Take] has something new.
	Progress <-chan struct{}

	*listener
	title   string
	conn    *sdk.Connection
	id      sdk.SessionId
	steers  bool
	program *process.Group
	pipes   []io.Closer
	log     process.Ends
}

// Start runs an agent, which the caller must close.
func Start(ctx context.Context, program Program, setting Setting) (*Session, error) {
	s := &Session{listener: newListener(), title: program.Title, log: process.Ends{Keep: 600}}
	s.Requests, s.Progress = s.requests, s.progress
	cmd := exec.Command(program.Command[0], program.Command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = setting.Dir, slices.Concat(setting.Env, program.Env), &s.log
	group, in, out, err := process.Converse(cmd)
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return nil, program.Missing()
	}
	if err != nil {
		return nil, fault.Unavailable.Errorf("start %s: %w", program.Title, err)
	}
	s.program, s.pipes, s.conn = group, []io.Closer{in, out}, sdk.NewConnection(s.handle, in, out)
	s.conn.SetLogger(slog.New(slog.DiscardHandler))
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	if err := s.open(ctx, program, setting); err != nil {
		s.Close()
		return nil, s.failure("start", err)
	}
	return s, nil
}

func (s *Session) open(ctx context.Context, program Program, setting Setting) error {
	hello, err := sdk.SendRequest[struct {
		AgentCapabilities struct{ LoadSession bool }
		Meta              struct{ Steering struct{ Supported bool } } `json:"_meta"`
	}](s.conn, ctx, sdk.AgentMethodInitialize, sdk.InitializeRequest{
		ProtocolVersion: sdk.ProtocolVersionNumber, ClientInfo: &sdk.Implementation{Name: "abumi", Version: version.String()},
	})
	if err != nil {
		return err
	}
	tools := &sdk.McpServerHttpInline{Name: ToolServer, Type: "http", Url: setting.ToolsURL, Headers: []sdk.HttpHeader{{Name: "Authorization", Value: "Bearer " + setting.ToolsKey}}}
	request := sdk.NewSessionRequest{Cwd: setting.Dir, McpServers: []sdk.McpServer{{Http: tools}}}
	if err := convert(program.Options, &request.Meta); err != nil {
		return err
	}
	var opened sdk.NewSessionResponse
	if setting.Earlier != "" && hello.AgentCapabilities.LoadSession {
		opened = s.load(ctx, sdk.SessionId(setting.Earlier), request)
	}
	if opened.SessionId == "" {
		opened, err = sdk.SendRequest[sdk.NewSessionResponse](s.conn, ctx, sdk.AgentMethodSessionNew, request)
	}
	s.id, s.steers = opened.SessionId, hello.Meta.Steering.Supported
	if err != nil || program.Mode == "" || opened.Modes == nil || string(opened.Modes.CurrentModeId) == program.Mode {
		return err
	}
	return s.conn.SendRequestNoResult(ctx, sdk.AgentMethodSessionSetMode, sdk.SetSessionModeRequest{SessionId: s.id, ModeId: sdk.SessionModeId(program.Mode)})
}

// load opens an earlier conversation on the terms of a new one. If the agent lacks it, as on another machine, the result has no id.
func (s *Session) load(ctx context.Context, id sdk.SessionId, terms sdk.NewSessionRequest) sdk.NewSessionResponse {
	defer s.forget() // it tells all the conversation's calls again
	loaded, err := sdk.SendRequest[sdk.LoadSessionResponse](s.conn, ctx, sdk.AgentMethodSessionLoad,
		sdk.LoadSessionRequest{SessionId: id, Cwd: terms.Cwd, McpServers: terms.McpServers, Meta: terms.Meta})
	if err != nil {
		return sdk.NewSessionResponse{}
	}
	return sdk.NewSessionResponse{SessionId: id, Modes: loaded.Modes}
}

// ID returns the agent's own name for the conversation.
func (s *Session) ID() string { return string(s.id) }

func convert(from, to any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, to)
}

// failure adds what the agent last logged, which is often the only clue.
func (s *Session) failure(doing string, err error) error {
	cause := text.Clip(err.Error(), 600)
	if log := text.Line(s.log.String()); log != "" {
		cause += fmt.Sprintf(" (it logged: %s)", log)
	}
	return fault.Unavailable.Errorf("%s %s: %s: check that it works, and is logged in, when you run it yourself", doing, s.title, text.Line(cause))
}

// Reply is how a prompt ended.
type Reply struct {
	Text          string    // what the agent said after its last call
	At            time.Time // when it last said anything
	Stop          string    // why it stopped, unless it had finished or was cancelled
	Input, Output int       // tokens, without those read from a cache; zero if it does not tell
}

// Prompt has the agent work until it stops.
func (s *Session) Prompt(ctx context.Context, words string) (Reply, error) {
	s.begin(s.id)
	answer, err := sdk.SendRequest[struct {
		StopReason sdk.StopReason
		Usage      struct{ InputTokens, CachedWriteTokens, OutputTokens int }
	}](s.conn, ctx, sdk.AgentMethodSessionPrompt, sdk.PromptRequest{SessionId: s.id, Prompt: []sdk.ContentBlock{sdk.TextBlock(words)}})
	reply := Reply{Input: answer.Usage.InputTokens + answer.Usage.CachedWriteTokens, Output: answer.Usage.OutputTokens}
	if answer.StopReason != sdk.StopReasonEndTurn && answer.StopReason != sdk.StopReasonCancelled {
		reply.Stop = string(answer.StopReason)
	}
	if reply.Text, reply.At = s.end(); err != nil {
		s.awaitExit(ctx)
		return reply, s.failure("prompt", err)
	}
	return reply, nil
}

// awaitExit lets the last of the log arrive, if the agent has hung up.
func (s *Session) awaitExit(ctx context.Context) {
	select {
	case <-s.conn.Done():
		ctx, cancel := context.WithTimeout(ctx, exitLimit)
		defer cancel()
		_ = s.program.Wait(ctx) // the log says more than its exit code
	default:
	}
}

// Steer adds words to the running prompt, and reports whether the agent took them.
func (s *Session) Steer(ctx context.Context, words string) bool {
	if !s.steers {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, steerLimit)
	defer cancel()
	answer, err := sdk.SendRequest[struct{ Outcome string }](s.conn, ctx, "_session/steering", map[string]any{
		"sessionId": s.id, "prompt": []sdk.ContentBlock{sdk.TextBlock(words)},
		// Or else one that has just finished would start again, with nobody waiting for it.
		"_meta": map[string]any{"steering": map[string]any{"idleBehavior": "promptRequired"}},
	})
	return err == nil && answer.Outcome == "injected"
}

// Cancel asks the agent to end the running prompt. An agent that cannot be asked has ended it already.
func (s *Session) Cancel(ctx context.Context) {
	_ = s.conn.SendNotification(ctx, sdk.AgentMethodSessionCancel, sdk.CancelNotification{SessionId: s.id})
}

// Close ends the agent and all that it started.
func (s *Session) Close() {
	_ = s.pipes[0].Close()
	s.program.End()
	_ = s.pipes[1].Close()
}

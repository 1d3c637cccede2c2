package client

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"path/filepath"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
)

// Moment is a point in an agent's work at which a hook runs.
type Moment string

// The moments. An event of any other has the empty one and needs no answer.
const (
	Start      Moment = "start"
	Prompt     Moment = "prompt"
	BeforeTool Moment = "before-tool"
	AfterTool  Moment = "after-tool"
	Stop       Moment = "stop" // the agent has ended its turn
	End        Moment = "end"  // the client is closing the session
)

// Event is one call of the hook, in terms that are the same for every client.
type Event struct {
	Client string // who sent it, which need not be the one whose hook file ran
	Name   string // the client's own name for the event, where it has one
	Moment Moment

	// Echo is set when the same event also reaches abumi through the sender's
	// own hook file. An echo is neither judged, recorded nor answered.
	Echo bool
	// DropsContext is set when the model would never see [Answer.Context].
	// Keep it for the next event that takes it.
	DropsContext bool
	// CanAsk is set when the client puts [Answer.Ask] to its user, and refuses the tool if nobody is there.
	CanAsk bool

	Session string // the client's session; a sub-agent has its parent's
	Agent   string // the sub-agent, if the client tells
	Dir     string // absolute; where a shell command runs and paths start

	Prompt string // at Prompt

	Tool   string // the client's own name for the tool
	Input  any    // the tool's arguments, as sent
	Call   string // the same before and after a tool; without an id, a hash of the call
	Parent string // the call of the shell command that this edit is part of
	Failed bool   // at AfterTool: the client says that the tool failed

	Command    string   // what a shell tool runs
	PowerShell bool     // Command is known not to be for a POSIX shell
	Reads      []Read   // by a tool other than the shell
	Writes     []Write  // in the order in which they land
	MCP        *MCPCall // a call of one of abumi's own tools
}

// Read decodes a payload that c sent. dir stands in for a working directory
// that the payload lacks. After an error the event is still fit for a notice.
func (c Client) Read(payload Object, dir string) (Event, error) {
	e, err := c.Decode(payload)
	e.Client = c.Name
	e.Dir = Absolute(dir, e.Dir)
	e.DropsContext = e.DropsContext || e.Moment == Stop || e.Moment == End
	if err != nil {
		return e, fault.Invalid.Errorf("read the event from %s: %w", c.Title, err)
	}
	for i, w := range e.Writes {
		if w.Path == "" {
			return e, fault.Invalid.Errorf("read the event from %s: the call of %s names no file", c.Title, text.Quote(e.Tool))
		}
		e.Writes[i] = w.In(e.Dir)
	}
	for i, r := range e.Reads {
		e.Reads[i].Path = Absolute(e.Dir, r.Path)
	}
	if e.Call == "" && e.Tool != "" {
		e.Call = e.hash()
	}
	return e, nil
}

func (e Event) hash() string {
	h := sha256.New()
	// Input came from JSON, so it encodes, with its keys in order.
	_ = json.NewEncoder(h).Encode([]any{e.Agent, e.Tool, e.Input})
	return hex.EncodeToString(h.Sum(nil)[:8])
}

// Folder gives the folder that a tool's argument names from the folder cwd.
// Either may be empty.
func Folder(cwd, named string) string {
	if cwd == "" || named == "" {
		return cmp.Or(named, cwd)
	}
	return Absolute(cwd, named)
}

// Absolute returns a path as seen from dir. It resolves ".." by name alone, as the clients' own edit tools do.
func Absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	if path != "" && (path[0] == '/' || path[0] == filepath.Separator) {
		return filepath.Join(filepath.VolumeName(dir), path) // on Windows, from the drive's root
	}
	return filepath.Join(dir, path)
}

package client

import (
	_ "embed" // the skill
	"fmt"
)

// Wiring is what connects a client to abumi, and what else decides whether that works.
// Files are slash paths from the project's root.
type Wiring struct {
	Entries  []Entry
	Switches []Switch // each turns the wiring off or weakens the guard
	Plugin   []Switch // each turns on a plugin that does what the entries do

	// Programs on the PATH, or Signs in the project or the home folder, show that the client is in use.
	Programs []string
	Signs    []string

	// TrustStep is what the user must do before the client runs the hooks, if anything.
	TrustStep string
	// Trusted reports whether that is done. It is nil where the client keeps no readable record of it.
	Trusted func(Machine) bool
	// Caveat names a way of starting the client that skips the hooks.
	Caveat string

	// Sample is the client's payload for a write that empties .abumi/rules.yaml, which the guard must refuse.
	Sample string
}

// Part is what an entry provides.
type Part string

// The parts of a client's wiring.
const (
	Hooks Part = "hooks"
	MCP   Part = "MCP server"
	Skill Part = "skill"
)

// Form is how an entry sits in its file.
type Form int

// The forms of an entry.
const (
	Member Form = iota // Text is JSON, the value at Path
	Hook               // Text is JSON, an element of the array at Path: a handler, or a group with one under "hooks"
	Table              // Text is TOML, and defines the table at Path
	Whole              // Text is the whole file, Markdown or JavaScript
)

// Entry is one thing that setup puts into a file.
type Entry struct {
	Part Part
	Form Form
	File string
	Path []string
	Text string

	// Rather is a file that takes the entry instead, if it exists.
	Rather string
	// Seed is a JSON object with the members that a new file starts with.
	Seed string
	// Comments is set if the client reads the JSON file with comments in it.
	Comments bool
}

// Switch is one of a client's settings. Its file counts in the project and in the home folder.
type Switch struct {
	File string
	Path []string
	Set  func(value any) bool
}

// Is gives a test for a switch that is set at one value.
func Is(want any) func(any) bool { return func(value any) bool { return value == want } }

// NamesAbumi is a test for a switch that lists what is off.
func NamesAbumi(value any) bool {
	list, _ := value.([]any)
	for _, item := range list {
		if s, _ := item.(string); s == Server || IsHookCommand(s) {
			return true
		}
	}
	return false
}

// HookLine is the line that a client's shell runs. It means the same to sh and
// to PowerShell, and succeeds where abumi is not installed: some clients refuse
// every tool when a hook fails.
func HookLine(name string) string { return HookCommand(name) + "; exit 0" }

// Group gives the entry for one event in Claude Code's shape of a hook file.
// The handler is JSON, and the matcher may be empty.
func Group(file, event, matcher, handler string) Entry {
	return hookEntry(file, event, matcher, `"hooks":[`+handler+`]`)
}

// Handler gives the entry for one event in a versioned hook file, where a
// handler carries its own matcher. The members are JSON without the braces.
func Handler(file, event, matcher, members string) Entry {
	e := hookEntry(file, event, matcher, members)
	e.Seed = `{"version":1}`
	return e
}

func hookEntry(file, event, matcher, members string) Entry {
	if matcher != "" {
		members = fmt.Sprintf(`"matcher":%q,%s`, matcher, members)
	}
	return Entry{Part: Hooks, Form: Hook, File: file, Path: []string{"hooks", event}, Text: "{" + members + "}"}
}

// SharedMCP is the MCP server in the file that Claude Code and Copilot CLI both
// read. Without alwaysLoad, Claude Code hides the tools until the model searches for them.
func SharedMCP() Entry {
	return Entry{
		Part: MCP, File: ".mcp.json", Path: []string{"mcpServers", Server},
		Text: `{"type":"stdio","command":"abumi","args":["mcp"],"alwaysLoad":true}`,
	}
}

//go:embed skill.md
var skill string

// SkillIn is the skill that teaches the loop, under a client's folder.
func SkillIn(folder string) Entry {
	return Entry{Part: Skill, Form: Whole, File: folder + "/skills/" + Server + "/SKILL.md", Text: skill}
}

package team

import (
	"cmp"
	"fmt"
	"slices"

	"abumi/internal/base/diag"
	"abumi/internal/base/yamlfile"
)

// OwnTools lists the tools that the runner itself provides.
func OwnTools() []string {
	return []string{ReadFile, ListFiles, Search, WriteFile, EditFile, DeleteFile, RunCommand, TakeNote, AskPerson}
}

// Contract returns what the file says of a tool, over what is built in.
func (t *Team) Contract(tool string) Tool {
	contract := ownContract(tool)
	given := t.Tools.Find(tool)
	if given == nil {
		return contract
	}
	merged := *given
	merged.Input, merged.Output = cmp.Or(given.Input, contract.Input), cmp.Or(given.Output, contract.Output)
	merged.Errors = slices.Concat(contract.Errors, given.Errors)
	return merged
}

func ownContract(tool string) Tool {
	const outside, refused = "outside the worktree", "refused by policy"
	const guarded = "refused by the guard"
	switch tool {
	case ReadFile:
		return Tool{Input: "a path", Output: "the file's text", Errors: []string{"not found", outside, refused}}
	case ListFiles:
		return Tool{Input: "a folder", Output: "paths", Errors: []string{outside, refused}}
	case Search:
		return Tool{Input: "a pattern", Output: "matching lines", Errors: []string{"bad pattern", refused}}
	case WriteFile:
		return Tool{Input: "a path and its content", Output: "the guard's warnings", Errors: []string{outside, guarded, refused}}
	case EditFile:
		return Tool{Input: "a path, old text and new text", Output: "the guard's warnings", Errors: []string{"text not found once", outside, guarded, refused}}
	case DeleteFile:
		return Tool{Input: "a path", Output: "done", Errors: []string{"not found", outside, guarded, refused}}
	case RunCommand:
		return Tool{Input: "a shell command", Output: "its output and exit code", Errors: []string{"out of time", guarded, refused}}
	case TakeNote:
		return Tool{Input: "text", Output: "done", Errors: []string{refused}}
	case AskPerson:
		return Tool{Input: "a condition, a question and options", Output: "the turn ends until a person answers"}
	}
	return Tool{}
}

// StartsPrograms reports whether a run starts a program that the agents can influence:
// a gate's command, which runs what they wrote, a command of their own, a coding agent or a tool server.
func (t *Team) StartsPrograms() bool {
	for _, step := range t.Steps {
		if slices.ContainsFunc(step.Gate, func(c Check) bool { return c.Run != "" }) {
			return true
		}
	}
	isProgram := func(tool yamlfile.Word) bool {
		return tool.Text == RunCommand || t.Contract(tool.Text).Server.Text != ""
	}
	for _, a := range t.Agents {
		if a.Value.Runner != Model || slices.ContainsFunc(a.Value.Tools, isProgram) {
			return true
		}
	}
	return false
}

func (p *parser) tools() {
	for i := range p.Tools {
		name, tool := p.Tools[i].Key, &p.Tools[i].Value
		if tool.Server.Text != "" && slices.Contains(OwnTools(), name.Text) {
			p.Add(tool.Server.At, name.Text+" is a built-in tool, so no server has it", "remove server")
		}
		p.pieces(tool.Required, "")
		p.pieces(tool.Live, "")
		p.forbidden(tool.Forbidden)
	}
}

// toolsOf gives an agent the tools of its role if it lists none, and always the one that calls a person.
func (p *parser) toolsOf(a *Agent) {
	var add []string
	if a.Tools == nil {
		add = []string{ReadFile, ListFiles, Search, TakeNote, "recall", "impact_of", "run_conformance_check"}
		if a.Role != Inspector {
			add = append(add, WriteFile, EditFile, DeleteFile)
		}
	}
	for _, name := range append(add, AskPerson) {
		if !has(a.Tools, name) {
			a.Tools = append(a.Tools, yamlfile.Word{Text: name, At: a.At})
		}
	}
}

// CheckTools returns a [diag.List] of the tools that are neither the runner's, nor a server's, nor among abumi's operations.
func (t *Team) CheckTools(operations []string) error {
	known := slices.Concat(OwnTools(), operations)
	var used []yamlfile.Word
	for _, tool := range t.Tools {
		if tool.Value.Server.Text != "" {
			known = append(known, tool.Key.Text)
		}
		used = append(used, tool.Key)
	}
	for _, a := range t.Agents {
		used = append(used, a.Value.Tools...)
	}
	var mistakes diag.List
	for _, tool := range used {
		if slices.Contains(known, tool.Text) {
			continue
		}
		fix := "if an MCP server has it, declare it under tools with that server's name"
		if meant := diag.Nearest(tool.Text, known); meant != "" {
			fix = fmt.Sprintf("did you mean %q?", meant)
		}
		mistakes.Add(tool.At, fmt.Sprintf("no tool is called %q", tool.Text), fix)
	}
	return mistakes.Err()
}

package team

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/glob"
	"abumi/internal/base/yamlfile"
)

// Limits on one team file.
const (
	maxContent = 1 << 20
	maxEntries = 200 // in any list that the runner goes through
	maxMinutes = 1_000_000
	maxCount   = 1_000_000_000_000 // tokens or tool calls
)

// Parse reads a team and fills in its defaults. The error is a [diag.List] of every mistake in it.
func Parse(source Source) (*Team, error) {
	p := parser{Team: &Team{}, top: diag.Place{File: source.Where(), Line: 1}}
	if len(source.Content) > maxContent {
		p.Add(p.top, "the file is larger than 1 MB", "keep long context in files of its own, and name them under context")
		return nil, p.Err()
	}
	if yamlfile.Decode(source.Where(), []byte(source.Content), p.Team, &p.List); len(p.List) > 0 {
		return nil, p.Err()
	}
	if p.longestList() > maxEntries {
		p.Add(p.top, fmt.Sprintf("a list has more than %d entries", maxEntries), "split the team")
		return nil, p.Err()
	}
	p.Name, p.Source = source.Name, source
	p.context()
	p.tools()
	p.agents()
	p.limits()
	if p.Producer() != nil && p.Inspector() != nil {
		p.steps()
	}
	if err := p.Err(); err != nil {
		return nil, err
	}
	return p.Team, nil
}

func (t *Team) longestList() int {
	n := max(len(t.Agents), len(t.Steps), len(t.Tools), len(t.Phases), len(t.Context))
	for i := range t.Agents {
		a := &t.Agents[i].Value
		n = max(n, len(a.Tools), len(a.Context.Project), len(a.Context.Task), len(a.Context.Live), len(a.Context.Forbidden))
	}
	for _, tool := range t.Tools {
		n = max(n, len(tool.Value.Required), len(tool.Value.Live), len(tool.Value.Forbidden))
	}
	for i := range t.Steps {
		n = max(n, len(t.Steps[i].Needs), len(t.Steps[i].Gate))
	}
	for _, item := range t.Context {
		n = max(n, len(item.Value.Files))
	}
	for _, phase := range t.Phases {
		n = max(n, len(phase.Value.Documents))
	}
	return n
}

type parser struct {
	*Team
	diag.List
	top diag.Place
}

// resolve spells word as the known name that it stands for, and reports whether there is one.
func (p *parser) resolve(word *yamlfile.Word, what string, known []string) bool {
	i := slices.Index(known, word.Text)
	if i < 0 {
		i = slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(word.Text)) })
	}
	switch {
	case i >= 0:
		word.Text = known[i]
	case len(known) == 0:
		p.Add(word.At, fmt.Sprintf("no %s is called %q", what, word.Text), "declare it, or remove this")
	default:
		p.Add(word.At, fmt.Sprintf("no %s is called %q", what, word.Text), diag.Suggest(word.Text, known))
	}
	return i >= 0
}

func (p *parser) agents() {
	first := map[Role]string{}
	for i := range p.Agents {
		a := &p.Agents[i].Value
		a.Name, a.At, a.Runner = p.Agents[i].Key.Text, p.Agents[i].Key.At, cmp.Or(a.Runner, Model)
		if other := first[a.Role]; other != "" && a.Role != Specialist {
			p.Add(a.At, fmt.Sprintf("%s is a second %s, after %s", a.Name, a.Role, other), "make one of them a specialist")
		}
		first[a.Role] = cmp.Or(first[a.Role], a.Name)
		if strings.Contains(a.Model, "://") {
			p.Add(a.At, a.Name+"'s model is an address, which a repository may not name", "give the name of a model in the user's settings.yaml")
		}
		p.toolsOf(a)
		p.reading(a)
	}
	for _, role := range []Role{Producer, Inspector} {
		if first[role] == "" {
			p.Add(p.top, fmt.Sprintf("the team has no %s", role), fmt.Sprintf("add an agent with role: %s", role))
		}
	}
}

func (p *parser) limits() {
	l := &p.Limits
	if min(l.Tokens, l.Minutes, l.ToolCalls) < 0 {
		p.Add(p.top, "a limit is below zero", "give a number above zero: no run is without limits")
	}
	if l.Minutes > maxMinutes || max(l.Tokens, l.ToolCalls) > maxCount {
		p.Add(p.top, "a limit is too large to be one", fmt.Sprintf("give at most %d minutes, and %d tokens or tool calls", maxMinutes, maxCount))
	}
	l.Tokens, l.Minutes, l.ToolCalls = cmp.Or(l.Tokens, 2_000_000), cmp.Or(l.Minutes, 60), cmp.Or(l.ToolCalls, 500)
}

// documents checks globs that may name a section.
func (p *parser) documents(patterns []yamlfile.Word) {
	for _, pattern := range patterns {
		files, _, _ := strings.Cut(pattern.Text, "#")
		if _, err := glob.Compile(files); err != nil {
			p.Add(pattern.At, fmt.Sprintf("%q: %v", pattern.Text, err), "write a path from the project's root, such as docs/design/*.md")
		}
	}
}

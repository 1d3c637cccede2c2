package teams

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/team"
)

// Explanation says which context reaches which agent and tool.
type Explanation struct {
	Team   string     `json:"team"`
	Pieces []Piece    `json:"context"`
	Agents []Reader   `json:"agents"`
	Tools  []Contract `json:"tools"`
	Steps  []string   `json:"steps"`
}

// Piece is a piece of context and its layer.
type Piece struct {
	Name  string     `json:"name"`
	Layer team.Layer `json:"layer" enum:"project,task,live"`
}

// Reader is an agent, with the context that its prompts are built from.
type Reader struct {
	Name      string   `json:"name"`
	Role      string   `json:"role"`
	Runner    string   `json:"runner"`
	Reads     []string `json:"reads" jsonschema:"Once, when its turn begins."`
	Live      []string `json:"live" jsonschema:"Before each reasoning step."`
	Forbidden []string `json:"forbidden"`
	Tools     []string `json:"tools"`
}

// Contract is what a tool takes and returns, and the context that goes with it.
type Contract struct {
	Name      string   `json:"name"`
	Server    string   `json:"server,omitempty"`
	Input     string   `json:"input"`
	Output    string   `json:"output"`
	Errors    []string `json:"errors"`
	Required  []string `json:"required"`
	Live      []string `json:"live"`
	Forbidden []string `json:"forbidden"`
}

// Explain returns a team's matrix. operations has the contracts of abumi's own operations.
func Explain(t *team.Team, operations map[string]team.Tool) Explanation {
	e := Explanation{Team: t.Name}
	for _, piece := range t.Pieces() {
		e.Pieces = append(e.Pieces, Piece{piece.Name, piece.Layer})
	}
	for _, entry := range t.Agents {
		reader := readerOf(t, t.Agent(entry.Key.Text))
		e.Agents = append(e.Agents, reader)
		for _, name := range reader.Tools {
			if slices.ContainsFunc(e.Tools, func(c Contract) bool { return c.Name == name }) {
				continue
			}
			c, own := t.Contract(name), operations[name]
			e.Tools = append(e.Tools, Contract{
				name, c.Server.Text, cmp.Or(c.Input, own.Input), cmp.Or(c.Output, own.Output), slices.Concat(own.Errors, c.Errors),
				yamlfile.Texts(c.Required), yamlfile.Texts(c.Live), yamlfile.Texts(c.Forbidden),
			})
		}
	}
	for _, step := range t.Steps {
		e.Steps = append(e.Steps, wordStep(step))
	}
	return e
}

func readerOf(t *team.Team, a *team.Agent) Reader {
	r := Reader{Name: a.Name, Role: string(a.Role), Runner: string(a.Runner), Tools: yamlfile.Texts(a.Tools)}
	for _, piece := range t.Reads(a) {
		if piece.Layer == team.Live {
			r.Live = append(r.Live, piece.Name)
		} else {
			r.Reads = append(r.Reads, piece.Name)
		}
	}
	for _, piece := range t.Forbidden(a) {
		r.Forbidden = append(r.Forbidden, piece.Name)
	}
	return r
}

func wordStep(s team.Step) string {
	parts := []string{s.ID + " by " + s.Agent.Text}
	add := func(label string, items ...string) {
		if joined := strings.Join(items, ", "); joined != "" {
			parts = append(parts, label+" "+joined)
		}
	}
	add("in phase", s.Phase.Text)
	add("after", yamlfile.Texts(s.Needs)...)
	if s.Debate != nil {
		add(text.Count(s.Debate.Rounds, "round")+" between", yamlfile.Texts(s.Debate.Between)...)
	}
	for _, check := range s.Gate {
		add("gate", fmt.Sprintf("%s (%s)", text.Quote(check.Check), check.Severity))
	}
	add("reviewed by", s.Review.Text)
	return strings.Join(parts, "; ")
}

// Markdown draws the matrix.
func (e Explanation) Markdown() string {
	var page text.Page
	page.Title("Team " + e.Team)
	page.List("Steps", e.Steps)

	agents := [][]string{{"Context", "Layer"}}
	for _, a := range e.Agents {
		agents[0] = append(agents[0], a.Name)
	}
	for _, piece := range e.Pieces {
		row := []string{piece.Name, string(piece.Layer)}
		for _, a := range e.Agents {
			row = append(row, a.gets(piece.Name))
		}
		agents = append(agents, row)
	}
	page.Table("Agents and context", agents)

	tools, contracts := [][]string{{"Tool", "Required", "Live", "Forbidden", "Agents"}}, []string{}
	for _, c := range e.Tools {
		var users []string
		for _, a := range e.Agents {
			if slices.Contains(a.Tools, c.Name) {
				users = append(users, a.Name)
			}
		}
		tools = append(tools, []string{c.Name, cell(c.Required), cell(c.Live), cell(c.Forbidden), cell(users)})
		contracts = append(contracts, fmt.Sprintf("%s takes %s. It returns: %s. Errors: %s.", c.Name, cmp.Or(c.Input, "nothing"), cmp.Or(c.Output, "-"), cell(c.Errors)))
	}
	page.Table("Tools and context", tools)
	page.List("Contracts", contracts)
	return page.String()
}

func (r Reader) gets(piece string) string {
	switch {
	case slices.Contains(r.Forbidden, piece):
		return "forbidden"
	case slices.Contains(r.Live, piece):
		return "live"
	case slices.Contains(r.Reads, piece):
		return "reads"
	}
	return "-"
}

func cell(items []string) string { return cmp.Or(strings.Join(items, ", "), "-") }

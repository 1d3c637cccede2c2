package team

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"abumi/internal/base/yamlfile"
)

const maxRounds = 10

func (p *parser) steps() {
	if len(p.Steps) == 0 {
		p.Add(p.top, "the team has no step", "add one with an id, an agent and a task")
	}
	var ids []string
	for _, s := range p.Steps {
		if slices.ContainsFunc(ids, func(id string) bool { return strings.EqualFold(id, s.ID) }) {
			p.Add(s.At, fmt.Sprintf("two steps have the id %q", s.ID), "rename one")
		}
		ids = append(ids, s.ID)
	}
	for _, phase := range p.Phases {
		p.documents(phase.Value.Documents)
	}
	for i := range p.Steps {
		s := &p.Steps[i]
		if s.Needs == nil && i > 0 {
			s.Needs = []yamlfile.Word{{Text: ids[i-1], At: s.At}}
		}
		for j := range s.Needs {
			p.resolve(&s.Needs[j], "step", ids)
		}
		p.members(s)
		for j := range s.Gate {
			p.check(&s.Gate[j])
		}
	}
	if len(p.List) == 0 && p.sortSteps() {
		p.phases()
	}
}

func (p *parser) members(s *Step) {
	agents := p.Agents.Keys()
	p.resolve(&s.Agent, "agent", agents)
	if s.Review.Text != "" && p.resolve(&s.Review, "agent", agents) && s.Review.Text == s.Agent.Text {
		p.Add(s.Review.At, s.Agent.Text+" would review its own work", "name another agent")
	}
	d := s.Debate
	if d == nil {
		return
	}
	for i := range d.Between {
		p.resolve(&d.Between[i], "agent", agents)
	}
	if sides := yamlfile.Texts(d.Between); len(sides) != 2 || sides[0] == sides[1] || slices.Contains(sides, s.Agent.Text) {
		p.Add(s.At, "a debate is between two agents, and a third moderates", "name two different agents under between, and another as the step's agent")
	}
	if d.Rounds = cmp.Or(d.Rounds, 3); d.Rounds < 1 || d.Rounds > maxRounds {
		p.Add(s.At, fmt.Sprintf("a debate cannot have %d rounds", d.Rounds), fmt.Sprintf("give 1 to %d", maxRounds))
	}
}

func (p *parser) check(c *Check) {
	c.Severity, c.OnFailure = cmp.Or(c.Severity, Block), cmp.Or(c.OnFailure, Fix)
	switch ways := len(slices.DeleteFunc([]bool{strings.TrimSpace(c.Run) != "", c.Conformance, len(c.Judge) > 0, c.Person}, func(set bool) bool { return !set })); {
	case ways == 0:
		p.Add(c.At, fmt.Sprintf("nothing says how to check %q", c.Check), "add run: COMMAND, conformance: true, judge: [CRITERIA] or person: true")
	case ways > 1:
		p.Add(c.At, fmt.Sprintf("%q has more than one of run, conformance, judge and person", c.Check), "make each a check of its own")
	}
	if _, err := regexp.Compile(c.Expect); err != nil {
		p.Add(c.At, "expect is not a regular expression: "+err.Error(), `put \ before a character such as ( that stands for itself`)
	} else if c.Expect != "" && c.Run == "" {
		p.Add(c.At, "expect has no command to look at", "add run, or use pass for a condition in words")
	}
	switch {
	case len(c.Judge) > 0:
		c.By.Text = cmp.Or(c.By.Text, p.Inspector().Name)
		p.resolve(&c.By, "agent", p.Agents.Keys())
	case c.By.Text != "":
		p.Add(c.By.At, "by names a judge, and the check has no criteria", "add judge: [CRITERIA], or remove by")
	}
}

// sortSteps puts each step after those that it needs, and otherwise keeps their order. It reports whether that can be done.
func (p *parser) sortSteps() bool {
	placed := map[string]bool{}
	for i := range p.Steps {
		rest := p.Steps[i:]
		next := slices.IndexFunc(rest, func(s Step) bool {
			return !slices.ContainsFunc(s.Needs, func(need yamlfile.Word) bool { return !placed[need.Text] })
		})
		if next < 0 {
			p.Add(rest[0].At, fmt.Sprintf("step %s can never start: what it needs goes round in a circle", rest[0].ID), "remove one of the needs; a step without needs waits for the one above it")
			return false
		}
		ready := rest[next]
		copy(rest[1:], rest[:next])
		rest[0], placed[ready.ID] = ready, true
	}
	return true
}

// phases gives each step its phase, and refuses an order that would go back to one.
func (p *parser) phases() {
	known, reached := p.Phases.Keys(), 0
	for i := range p.Steps {
		switch s := &p.Steps[i]; {
		case s.Phase.Text == "" && len(known) > 0:
			s.Phase.Text = known[reached]
		case s.Phase.Text == "" || !p.resolve(&s.Phase, "phase", known):
		case slices.Index(known, s.Phase.Text) < reached:
			p.Add(s.Phase.At, fmt.Sprintf("step %s goes back from phase %s to %s", s.ID, known[reached], s.Phase.Text), "phases only move forward: move the step up, or give it a later phase")
		default:
			reached = slices.Index(known, s.Phase.Text)
		}
	}
}

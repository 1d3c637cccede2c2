package teams

import (
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/text"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/model"
	"abumi/internal/core/policy"
	"abumi/internal/core/record"
	"abumi/internal/core/team"
	"abumi/internal/domain/loop/phase"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/oversight/shell"
	"abumi/internal/domain/project"
	"abumi/internal/domain/teamwork/agent"
)

// design is a team under one point of the checklist.
type design struct {
	*team.Team
	*Item
	project *project.Project
}

type point struct {
	text  string
	check func(design)
}

func checklist() []point {
	return []point{
		{"Each agent's job, criteria and freedom are written down", design.agents},
		{"Orchestration and infrastructure stay apart", design.layers},
		{"No guard or context is defined twice", design.twice},
		{"Each failure is recorded with its phase and its outcome", design.alerts},
		{"The monthly summary can recommend stricter guards", design.summary},
		{"Each tool has a contract, and says what it must not read", design.contracts},
		{"The end of each phase is kept", design.phases},
		{"Each phase gives only its own documents", design.documents},
		{"A run can start here, and policy lets its gates run", design.runnable},
	}
}

func (d design) top() diag.Place { return diag.Place{File: d.Source.Where(), Line: 1} }

// model returns the project's model, or nil if it cannot be read.
func (d design) model() *model.Model {
	rec, err := d.project.Record()
	if err != nil {
		return nil
	}
	return rec.Model
}

func (d design) agents() {
	for _, entry := range d.Agents {
		a := entry.Value
		d.Problems = append(d.Problems, policy.Compile(policy.Agent, a.Policy, nil, d.model).Mistakes...)
		var missing []string
		for key, size := range map[string]int{
			"field": len(a.Field), "inputs": len(a.Inputs), "outputs": len(a.Outputs), "duties": len(a.Duties), "criteria": len(a.Criteria), "decides": len(a.Decides),
		} {
			if size == 0 {
				missing = append(missing, key)
			}
		}
		if slices.Sort(missing); len(missing) > 0 {
			d.Advice.Add(a.At, a.Name+" has no "+strings.Join(missing, ", "), "add them, since its prompt is built from them")
		}
	}
}

// commands calls visit with each command of abumi's that a gate runs.
func (d design) commands(visit func(team.Check, string)) {
	for _, step := range d.Steps {
		for _, check := range step.Gate {
			for _, call := range shell.Read(check.Run, d.project.Root, "").Calls {
				if words := call.Operands("-C", "--directory"); call.Program == "abumi" && len(words) > 0 {
					visit(check, words[0])
				}
			}
		}
	}
}

func (d design) layers() {
	d.commands(func(check team.Check, command string) {
		if command == "run" || command == "runs" {
			d.Problems.Add(check.At, "a gate's command starts or steers a run", "order the work with steps and needs")
		}
	})
	for _, step := range d.Steps {
		if step.Agent.Text == d.Inspector().Name {
			d.Advice.Add(step.At, "the inspector does step "+step.ID+", and will review its own work", "give the step to a specialist")
		}
		for _, check := range step.Gate {
			if check.By.Text == step.Agent.Text {
				d.Advice.Add(check.At, step.Agent.Text+" judges its own work", "name another agent under by")
			}
		}
	}
}

func (d design) twice() {
	d.commands(func(check team.Check, command string) {
		if command == "check" {
			d.Advice.Add(check.At, "a command repeats the conformance check, and fails on old findings too", "write conformance: true")
		}
	})
	first := map[string]string{}
	for _, entry := range d.Context {
		for _, content := range append(yamlfile.Texts(entry.Value.Files), entry.Value.Text) {
			if strings.HasPrefix(content, record.Folder+"/") {
				d.Advice.Add(entry.Key.At, entry.Key.Text+" repeats the record", "remove it: the piece called architecture has what binds the task")
			} else if other := first[content]; other != "" && content != "" {
				d.Advice.Add(entry.Key.At, entry.Key.Text+" repeats "+other, "keep one, or forbidding it will leave the other in reach")
			}
			first[content] = entry.Key.Text
		}
	}
}

func (d design) alerts() {
	for _, step := range d.Steps {
		if len(step.Gate) == 0 {
			d.Advice.Add(step.At, "step "+step.ID+" has no gate, so nothing records that it went wrong", "add a check")
		}
	}
	if len(d.Phases) == 0 && len(d.Steps) > 1 {
		d.Advice.Add(d.top(), "the team has no phases, so its alerts have none", "list them under phases, and give each step one")
	}
}

func (d design) summary() {
	if m := d.model(); m != nil && len(m.Elements()) == 0 {
		d.Advice.Add(d.top(), "the project has no model, so the guard has nothing to count or tighten", "run `abumi init`")
	}
}

func (d design) contracts() {
	for _, entry := range d.Tools {
		switch name, tool := entry.Key, entry.Value; {
		case tool.Server.Text == "":
		case tool.Forbidden == nil:
			d.Problems.Add(name.At, name.Text+" is on a server, and nothing says what it must not be sent", "list it under forbidden, or write forbidden: []")
		case tool.Input == "" || tool.Output == "" || len(tool.Errors) == 0:
			d.Advice.Add(name.At, name.Text+" lacks part of its contract", "give its input, output and errors")
		}
	}
}

func (d design) phases() {
	for _, entry := range d.Phases {
		if !slices.ContainsFunc(d.Steps, func(s team.Step) bool { return s.Phase.Text == entry.Key.Text }) {
			d.Advice.Add(entry.Key.At, "no step is in phase "+entry.Key.Text, "give a step this phase, or remove it")
		}
	}
}

func (d design) documents() {
	for _, entry := range d.Phases {
		d.shelf(entry.Key, entry.Value.Documents)
	}
	for _, entry := range d.Context {
		d.shelf(entry.Key, entry.Value.Files)
	}
}

func (d design) shelf(name yamlfile.Word, patterns []yamlfile.Word) {
	shelf, err := phase.Read(d.project.Tree, patterns)
	if err != nil {
		d.Problems.Add(name.At, err.Error(), "make the project's files readable")
	}
	if len(shelf.Missing) > 0 {
		d.Advice.Add(name.At, "nothing matches "+text.Some(shelf.Missing, 3), "mend the path or the heading, unless an earlier step writes it")
	}
	if len(shelf.TooLong) > 0 {
		d.Problems.Add(name.At, fmt.Sprintf("%s has more than %d KB, which leaves out %s", name.Text, phase.MaxText>>10, text.Some(shelf.TooLong, 3)), "name sections, as FILE#Heading")
	}
}

// runnable only advises on what this machine lacks, since the team may be meant for another.
func (d design) runnable() {
	told := map[string]bool{}
	for i := range d.Agents {
		a := &d.Agents[i].Value
		if err := agent.Ready(d.project, d.Team, a); err != nil && !told[err.Error()] {
			told[err.Error()] = true
			d.Advice.Add(a.At, a.Name+" cannot work on this machine", err.Error())
		}
	}
	post := checkpoint.For(d.project, "gate", nil)
	for _, step := range d.Steps {
		for _, check := range step.Gate {
			if check.Run != "" && post.Judge(policy.Action{Checkpoint: policy.Tool, Tool: team.RunCommand, Command: check.Run}).Effect == policy.Deny {
				d.Problems.Add(check.At, "policy denies the command of "+text.Quote(check.Check), "see why with `abumi policy explain`, and change the command or the rule")
			}
		}
	}
}

package teams

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"abumi/internal/base/yamlfile"
	"abumi/internal/core/team"
)

// Person is whoever designs a team.
type Person struct {
	Tell func(heading string)
	// Ask returns one line, or "" for the usual answer, which is shown.
	Ask func(question, usual string) string
}

type interview struct {
	Person
	context, steps *yaml.Node
	specialists    []specialist
}

type specialist struct {
	name        string
	agent, step *yaml.Node
}

// Interview walks the nine steps of a team's design, context first and prompts last, and returns the file.
func Interview(person Person) ([]byte, error) {
	i := &interview{Person: person, context: yamlfile.Mapping(), steps: &yaml.Node{Kind: yaml.SequenceNode}}
	file, limits := yamlfile.Mapping(), yamlfile.Mapping()
	for n, step := range []struct {
		title string
		ask   func()
	}{
		{"Project context: what never changes", i.project},
		{"Task context: what this team is for", func() { i.put(file, "description", "What does the team produce?", ""); i.members() }},
		{"Live context: what changes during a run", func() { i.files("status", team.Live, "Files to read again at each step") }},
		{"Autonomy: what each may decide alone", i.each(i.autonomy)},
		{"Gates: what the work must pass", i.each(i.gate)},
		{"Feedback: who reviews whom", i.each(i.review)},
		{"Escalation: when a person is asked", func() { i.escalation(limits) }},
		{"Flow: who must not read what", i.each(i.flow)},
		{"Prompts: what each is told", i.each(i.prompt)},
	} {
		i.Tell(fmt.Sprintf("%d/9 %s", n+1, step.title))
		step.ask()
	}
	agents := yamlfile.Mapping()
	yamlfile.Put(agents, "lead", member(team.Producer, "Answers for the whole."))
	for _, s := range i.specialists {
		yamlfile.Put(agents, s.name, s.agent)
	}
	yamlfile.Put(agents, "inspector", member(team.Inspector, "Finds contradictions and gaps."))
	yamlfile.Put(file, "context", i.context)
	yamlfile.Put(file, "agents", agents)
	yamlfile.Put(file, "steps", i.steps)
	yamlfile.Put(file, "limits", limits)
	return yamlfile.Format(file)
}

func member(role team.Role, purpose string) *yaml.Node {
	agent := yamlfile.Mapping()
	yamlfile.Put(agent, "role", yamlfile.String(string(role)))
	yamlfile.Put(agent, "purpose", yamlfile.String(purpose))
	return agent
}

func (i *interview) answer(question, usual string) string {
	return cmp.Or(strings.TrimSpace(i.Ask(question, usual)), usual)
}

func (i *interview) put(mapping *yaml.Node, key, question, usual string) {
	yamlfile.Put(mapping, key, yamlfile.String(i.answer(question, usual)))
}

func (i *interview) list(question, usual string) (items []string) {
	for item := range strings.FieldsFuncSeq(i.answer(question+", with commas between", usual), func(r rune) bool { return r == ',' || r == '、' }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func (i *interview) each(ask func(specialist)) func() {
	return func() {
		for _, s := range i.specialists {
			ask(s)
		}
	}
}

func (i *interview) project() {
	i.put(i.context, "mission", "The project's mission and principles, in a line", "")
	i.files("background", team.Project, "Documents that every agent should know")
}

func (i *interview) files(name string, layer team.Layer, question string) {
	if files := i.list(question, ""); len(files) > 0 {
		item := yamlfile.Mapping()
		yamlfile.Put(item, "layer", yamlfile.String(string(layer)))
		yamlfile.Put(item, "files", yamlfile.Strings(files))
		yamlfile.Put(i.context, name, item)
	}
}

func (i *interview) members() {
	taken := map[string]bool{"lead": true, "inspector": true}
	for _, name := range i.list("The specialists, in the order that they work", "builder") {
		for taken[strings.ToLower(name)] {
			name += "2"
		}
		taken[strings.ToLower(name)] = true
		s := specialist{name, member(team.Specialist, i.answer("What is "+name+" there for?", "Does the "+name+"'s part of the work.")), yamlfile.Mapping()}
		yamlfile.Put(s.step, "id", yamlfile.String(name))
		yamlfile.Put(s.step, "agent", yamlfile.String(name))
		i.specialists, i.steps.Content = append(i.specialists, s), append(i.steps.Content, s.step)
	}
}

func (i *interview) autonomy(s specialist) {
	yamlfile.Put(s.agent, "decides", yamlfile.Strings(i.list("What "+s.name+" may decide alone", "")))
}

func (i *interview) gate(s specialist) {
	gate := &yaml.Node{Kind: yaml.SequenceNode}
	add := func(name, key string, value *yaml.Node) {
		check := yamlfile.Mapping()
		yamlfile.Put(check, "check", yamlfile.String(name))
		yamlfile.Put(check, key, value)
		gate.Content = append(gate.Content, check)
	}
	add("The architecture holds", "conformance", &yaml.Node{Kind: yaml.ScalarNode, Value: "true"})
	if command := i.answer("A command that must succeed after "+s.name, ""); command != "" {
		add(command+" succeeds", "run", yamlfile.String(command))
	}
	if criteria := i.list("Criteria for the inspector to judge "+s.name+"'s work by", ""); len(criteria) > 0 {
		add("The work of "+s.name+" meets its criteria", "judge", yamlfile.Strings(criteria))
		yamlfile.Put(s.agent, "criteria", yamlfile.Strings(criteria))
	}
	yamlfile.Put(s.step, "gate", gate)
}

// choose asks until the answer is one of the choices, or none.
func (i *interview) choose(question string, choices []string) string {
	for len(choices) > 0 {
		given := i.answer(question+" ("+strings.Join(choices, ", ")+")", "")
		for _, choice := range append(choices, "") {
			if strings.EqualFold(choice, given) {
				return choice
			}
		}
	}
	return ""
}

func (i *interview) review(s specialist) {
	peers := []string{"inspector"}
	for _, peer := range i.specialists {
		if peer.name != s.name {
			peers = append(peers, peer.name)
		}
	}
	yamlfile.Put(s.step, "review", yamlfile.String(i.choose("Who reviews "+s.name+"?", peers)))
}

func (i *interview) escalation(limits *yaml.Node) {
	i.Tell("A person is always asked about the core design, the schedule, the budget, a goal out of reach, personal data and a spent loop.")
	for _, limit := range [][3]string{{"tokens", "tokens", "2000000"}, {"minutes", "minutes", "60"}, {"toolCalls", "tool calls", "500"}} {
		for n := 0; n <= 0; {
			if n, _ = strconv.Atoi(i.answer("And after how many "+limit[1]+"?", limit[2])); n > 0 {
				yamlfile.Put(limits, limit[0], &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.Itoa(n)})
			}
		}
	}
}

func (i *interview) flow(s specialist) {
	pieces := []string{team.Memory, team.HandOver}
	for n := 0; n < len(i.context.Content); n += 2 {
		pieces = append(pieces, i.context.Content[n].Value)
	}
	reading := yamlfile.Mapping()
	yamlfile.Put(reading, "forbidden", yamlfile.String(i.choose("Context that must never reach "+s.name, pieces)))
	yamlfile.Put(s.agent, "context", reading)
}

func (i *interview) prompt(s specialist) {
	i.put(s.agent, "field", "What is "+s.name+" an expert in?", "")
	for _, key := range []string{"inputs", "outputs", "duties"} {
		yamlfile.Put(s.agent, key, yamlfile.Strings(i.list("The "+key+" of "+s.name, "")))
	}
	i.put(s.step, "task", "The instruction for "+s.name, "Do your part of the task.")
	yamlfile.Put(s.agent, "runner", yamlfile.String(i.choose("What runs "+s.name+"?", team.Model.Choices())))
}

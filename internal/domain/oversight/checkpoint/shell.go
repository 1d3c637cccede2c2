package checkpoint

import "abumi/internal/adapter/client/roster"

// AgentVariable marks, by a convention that several clients follow, a command that an agent runs.
const AgentVariable = "AI_AGENT"

// AgentMarks lists the variables by which an agent's shell is known. What plays a person's part
// on scratch data, as the demo does, leaves them out of the commands that it starts.
func AgentMarks() []string {
	marks := []string{AgentVariable}
	for _, c := range roster.All() {
		marks = append(marks, c.Variable)
	}
	return marks
}

// AgentAround returns the agent in whose shell this process runs, or "" if it is in none. What
// such a process prints goes to that agent's model. Where one agent has started another,
// either may be the reader, so it is [AnyAgent].
func AgentAround(getenv func(string) string) (agent string) {
	for _, c := range roster.All() {
		switch {
		case getenv(c.Variable) == "":
		case agent != "":
			return AnyAgent
		default:
			agent = c.Name
		}
	}
	if agent == "" && getenv(AgentVariable) != "" {
		return AnyAgent
	}
	return agent
}

// AgentAtWork is [AgentAround] for who acts. It is "" for a person at a terminal that an agent's editor has opened.
func AgentAtWork(getenv func(string) string, atTerminal bool) string {
	return AgentAround(func(name string) string {
		for _, c := range roster.All() {
			if atTerminal && c.InEditors && c.Variable == name {
				return ""
			}
		}
		return getenv(name)
	})
}

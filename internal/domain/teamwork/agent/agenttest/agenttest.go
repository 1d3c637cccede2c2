// Package agenttest helps a scripted model tell whose turn it is asked to take.
package agenttest

import (
	"regexp"
	"strings"

	"abumi/internal/adapter/llm/llmtest"
)

// Turn is what a request tells of its turn.
type Turn struct {
	Agent       string
	Step        string // empty if the turn is about the whole run
	Instruction string
	Asks        bool // it must end in JSON
	Round       int  // the replies so far
}

// Read returns the turn that a request belongs to.
func Read(r llmtest.Request) Turn {
	var turn Turn
	if m := regexp.MustCompile(`You are (.+?), the \w+ of the team .*(?:\s+Step: (.*))?`).FindStringSubmatch(r.Prompt()); m != nil {
		turn.Agent, turn.Step = m[1], m[2]
	}
	for _, m := range r.Messages {
		const heading = "# What to do now\n\n"
		if i := strings.LastIndex(m.Content, heading); i >= 0 && m.Role == "user" && turn.Round == 0 {
			turn.Instruction, _, turn.Asks = strings.Cut(m.Content[i+len(heading):], "\n\n# Your answer\n")
		}
		if m.Role == "assistant" {
			turn.Round++
		}
	}
	return turn
}

package cli

import (
	"slices"
	"testing"

	"abumi/internal/domain/harness/guard"
	"abumi/internal/domain/oversight/shell"
)

// A new subcommand fails here until somebody has decided whether an agent may run it.
func TestTheGuardKnowsEveryCommandThatIsAPersons(t *testing.T) {
	open := []string{
		"list", "show", "confirm", "map", "reindex", "review", "support", "sync", "pull", "status",
		"explain", "check", "follow", "questions", "diff", "retro", "export", "adr new", "phase context",
		"bash", "fish", "powershell", "zsh",
	}
	for _, group := range rootCommand(&App{}, func() {}).Commands() {
		for _, command := range group.Commands() {
			for _, first := range append(group.Aliases, group.Name()) {
				for _, second := range append(command.Aliases, command.Name()) {
					refused := guard.PersonsCommand(shell.Call{Program: "abumi", Args: []string{first, second}}) != ""
					if refused == (slices.Contains(open, command.Name()) || slices.Contains(open, group.Name()+" "+command.Name())) {
						t.Errorf("abumi %s %s is refused: %v", first, second, refused)
					}
				}
			}
		}
	}
}

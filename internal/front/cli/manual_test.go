package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"abumi/internal/base/golden"
)

const repository = "../../.."

func newRoot() *cobra.Command { return rootCommand(&App{}, func() {}) }

// walk visits every command that help lists.
func walk(cmd *cobra.Command, visit func(*cobra.Command)) {
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			visit(sub)
			walk(sub, visit)
		}
	}
}

// example returns the example of a command's help as a block, which acceptance/manual runs.
func example(cmd *cobra.Command) string {
	return "\n```sh" + strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n") + "\n```\n"
}

func TestTheReferenceListsEveryCommand(t *testing.T) {
	var page strings.Builder
	root := newRoot()
	fmt.Fprintf(&page, "# Commands\n\n<!-- Generated from the command tree by `make golden`. -->\n\nExit codes: 0 done, 1 error-level findings or a failure, "+
		"2 wrong use or an unreadable record, 3 a run waits for a person. Every command takes:\n\n```\n%s```\n", plainSwitches(root.PersistentFlags()).FlagUsages())
	page.WriteString(example(root))
	walk(root, func(cmd *cobra.Command) {
		if cmd.Parent().Name() == "completion" {
			return
		}
		level := "###"
		if cmd.Parent() == root {
			level = "##"
		}
		fmt.Fprintf(&page, "\n%s `%s %s`\n\n%s.\n%s", level, cmd.Parent().CommandPath(), cmd.Use, cmd.Short, example(cmd))
		if flags := plainSwitches(cmd.LocalFlags()).FlagUsages(); flags != "" {
			fmt.Fprintf(&page, "\n```\n%s```\n", flags)
		}
	})
	golden.Check(t, repository+"/docs/commands.md", []byte(page.String()))
}

func TestEveryCommandHasAnExampleOfItself(t *testing.T) {
	walk(newRoot(), func(cmd *cobra.Command) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("the help of %s has no example", cmd.CommandPath())
		}
	})
}

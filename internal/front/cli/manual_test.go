package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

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

func TestTheReferenceListsEveryCommand(t *testing.T) {
	var page strings.Builder
	root := newRoot()
	fmt.Fprintf(&page, "# Commands\n\n<!-- Generated from the command tree by `make golden`. -->\n\nExit codes: 0 done, 1 error-level findings or a failure, "+
		"2 wrong use or an unreadable record, 3 a run waits for a person. `abumi completion SHELL` prints completions. Every command takes:\n\n```\n%s```\n", root.PersistentFlags().FlagUsages())
	walk(root, func(cmd *cobra.Command) {
		level := "###"
		if cmd.Parent() == root {
			level = "##"
		}
		fmt.Fprintf(&page, "\n%s `%s %s`\n\n%s.\n", level, cmd.Parent().CommandPath(), cmd.Use, cmd.Short)
		if flags := cmd.LocalFlags().FlagUsages(); flags != "" {
			fmt.Fprintf(&page, "\n```\n%s```\n", flags)
		}
	})
	golden.Check(t, repository+"/docs/commands.md", []byte(page.String()))
}

func TestEveryCommandHasAnExampleThatIsAccepted(t *testing.T) {
	walk(newRoot(), func(cmd *cobra.Command) {
		if accept(t, cmd.CommandPath(), cmd.Example) == 0 {
			t.Errorf("the help of %s has no example", cmd.CommandPath())
		}
	})
}

func TestTheManualsCommandsAreAccepted(t *testing.T) {
	pages, _ := filepath.Glob(repository + "/docs/*.md")
	calls := 0
	for _, page := range append(pages, repository+"/README.md") {
		content, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(content, -1) {
			calls += accept(t, filepath.Base(page), string(block[1]))
		}
	}
	if calls == 0 {
		t.Error("the manual has no command")
	}
}

// accept has the command tree read each call of abumi's in a script, and returns how many there are.
func accept(t *testing.T, where, script string) (calls int) {
	t.Helper()
	file, err := syntax.NewParser().Parse(strings.NewReader(script), where)
	if err != nil {
		t.Error(err)
		return 0
	}
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 || call.Args[0].Lit() != "abumi" {
			continue
		}
		calls++
		args, err := expand.Fields(&expand.Config{Env: expand.FuncEnviron(func(string) string { return "x" })}, call.Args[1:]...)
		if err == nil {
			err = accepted(args)
		}
		if err != nil {
			t.Errorf("%s: abumi %s: %v", where, strings.Join(args, " "), err)
		}
	}
	return calls
}

func accepted(args []string) error {
	cmd, rest, err := newRoot().Find(args)
	if err != nil {
		return err
	}
	if err := cmd.ParseFlags(rest); err != nil {
		return err
	}
	if cmd.HasSubCommands() && cmd.Args == nil && cmd.Flags().NArg() > 0 {
		return errors.New("there is no such subcommand")
	}
	return errors.Join(cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
}

package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
)

// mendHelp holds what cobra adds to a finished command tree to the manners of the rest.
func mendHelp(root *cobra.Command) {
	usage := root.UsageFunc()
	root.SetUsageFunc(func(cmd *cobra.Command) error {
		plainSwitches(cmd.LocalFlags())
		plainSwitches(cmd.InheritedFlags())
		return usage(cmd)
	})
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		if cmd.Name() == "completion" {
			cmd.Short, cmd.Example, cmd.Args = "Print the completions for bash, zsh, fish or powershell", "  abumi completion bash > abumi.bash", nil
			for _, shell := range cmd.Commands() {
				shell.Example = "  abumi completion " + shell.Name()
			}
		}
		refuseUnknownSubcommands(cmd)
	}
}

// plainSwitches has help list a switch as --json, and not as --json[=true|false].
func plainSwitches(flags *pflag.FlagSet) *pflag.FlagSet {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Value.Type() == "bool" {
			flag.Value = struct{ pflag.Value }{flag.Value} // pflag tells by a method that this hides
		}
	})
	return flags
}

// wrongUse adds to a complaint about a command line what the command takes.
func wrongUse(cmd *cobra.Command, err error) error {
	usage := ""
	if cmd.HasParent() {
		usage = fmt.Sprintf("Usage: %s %s\n", cmd.Parent().CommandPath(), cmd.Use)
	}
	return fault.Invalid.Errorf("%w\n%sRun `%s --help` for the flags and an example", err, usage, cmd.CommandPath())
}

// refuseUnknownSubcommands makes a slip such as `change aprove` an error, where cobra would print help and succeed.
func refuseUnknownSubcommands(cmd *cobra.Command) {
	if cmd.Runnable() {
		return
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return cmd.Help()
		}
		var known []string
		for _, sub := range cmd.Commands() {
			known = append(known, sub.Name())
		}
		return fault.Invalid.Errorf("%s has no command %q: %s", cmd.Name(), args[0], diag.Suggest(args[0], known))
	}
}

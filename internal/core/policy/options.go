package policy

import (
	"slices"
	"strings"

	"abumi/internal/base/text"
)

// hasOption looks for an option under any of its spellings. A few letters after one dash are that many options.
func (a arguments) hasOption(option string) bool {
	if slices.ContainsFunc(a.spellings(option), a.spells) {
		return true
	}
	const mostLetters = 4
	if strings.HasPrefix(option, "--") || len(option) <= 2 || len(option) > 1+mostLetters || !a.joinsLetters() {
		return false
	}
	return !strings.ContainsFunc(option[1:], func(letter rune) bool { return !a.hasOption("-" + string(letter)) })
}

func (a arguments) spells(option string) bool {
	if option == "+" { // git's way to force the push of one branch
		return slices.ContainsFunc(a.operands, func(o operand) bool { return strings.HasPrefix(o.text, "+") })
	}
	if name, value, valued := strings.Cut(option, "="); valued && a.spells(name) &&
		slices.ContainsFunc(a.operands, func(o operand) bool { return wildcard(value, o.text) }) {
		return true
	}
	return slices.ContainsFunc(a.options, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		long := strings.HasPrefix(arg, "--")
		switch {
		case wildcard(option, arg), wildcard(option, name):
			return true
		case len(option) == 2:
			return !long && a.joinsLetters() && !strings.ContainsAny(name, " \n") && strings.Contains(name[1:], option[1:])
		case long && len(name) > 4 && text.Among(a.program, "git rm") && strings.HasPrefix(option, name):
			return name != "--force" // they take the start of a long option, unless that is one itself
		default:
			return strings.TrimLeft(option, "-") == strings.TrimLeft(name, "-")
		}
	})
}

func (a arguments) joinsLetters() bool { return !text.Among(a.program, "find go terraform tofu java") }

// spellings returns the options that mean the same, for the commands that rules are most often about.
func (a arguments) spellings(option string) []string {
	var groups []string
	switch command := a.program + " " + a.subcommand(); {
	case a.program == "rm":
		groups = []string{"-r -R --recursive", "-f --force"}
	case text.Among(a.program, "chmod chown chgrp"):
		groups = []string{"-R --recursive"}
	case command == "git push":
		groups = []string{"-f --force +", "-d --delete"}
	case command == "git commit":
		groups = []string{"-n --no-verify", "-a --all"}
	case a.program == "git":
		groups = []string{"-f --force"}
	}
	for _, group := range groups {
		if text.Among(option, group) {
			return strings.Fields(group)
		}
	}
	return []string{option}
}

func (a arguments) subcommand() string {
	if len(a.operands) == 0 {
		return ""
	}
	return a.operands[0].text
}

// gitTakesValue reports whether the next argument belongs to an option: one of git's own, or a message.
func (a arguments) gitTakesValue(option string) bool {
	if len(a.operands) == 0 {
		return text.Among(option, "-C -c --git-dir --work-tree --namespace --config-env --attr-source")
	}
	return text.Among(a.subcommand(), "commit tag merge stash notes") &&
		(option == "--message" || option[1] != '-' && strings.IndexByte(option, 'm') == len(option)-1)
}

// isSubcommand tells a word such as push from the name of a file or a host.
func isSubcommand(program, word string) bool {
	return strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-") == "" &&
		!text.Among(program, "rm rmdir cp mv ln cat chmod chown touch mkdir kill pkill killall make just rake mvn gradle gradlew")
}

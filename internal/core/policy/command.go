package policy

import (
	"errors"
	"path"
	"slices"
	"strings"

	"abumi/internal/base/text"
)

// Unknown stands in a call for whatever only running the command would tell.
const Unknown = "\uFFFF"

// Call is one program that a command line starts.
type Call struct {
	Program string
	Args    []string
	// Passive is set if it does nothing but lead to other calls, as cd and env do.
	// Only a pattern that names it covers it.
	Passive bool
}

// fit says whether a pattern covers a call.
type fit int

const (
	no fit = iota
	maybe
	yes
)

// commandPattern is a program with some of its arguments. Each word lists its alternatives.
type commandPattern struct {
	programs          []string
	operands, options [][]string
}

func parseCommand(written string) (commandPattern, error) {
	words := strings.Fields(written)
	var p commandPattern
	for i, word := range words {
		alternatives := strings.Split(strings.Trim(word, `"'`), "|")
		switch {
		case slices.Contains(alternatives, "") || text.Among(word, "&& ; > >> < &"):
			return p, errors.New("it is more than one call")
		case i == 0:
			for _, program := range alternatives {
				p.programs = append(p.programs, programName(program))
			}
		case word == "*" && i == len(words)-1: // more arguments may always follow
		case strings.HasPrefix(word, "-") && word != "-":
			p.options = append(p.options, alternatives)
		default:
			p.operands = append(p.operands, alternatives)
		}
	}
	return p, nil
}

func programName(s string) string { return strings.TrimSuffix(strings.ToLower(path.Base(s)), ".exe") }

// covers gives the benefit of each doubt to the rule.
func (p commandPattern) covers(call Call) fit {
	program := programName(call.Program)
	switch {
	case slices.Contains(p.programs, "*") && call.Passive:
		return no
	case !named(p.programs, program) && strings.Contains(program, Unknown):
		return maybe
	case !named(p.programs, program):
		return no
	}
	args := split(program, call.Args)
	result := args.hasOperands(p.operands, false)
	for _, alternatives := range p.options {
		result = min(result, args.hasAnyOption(alternatives))
	}
	return result
}

// is gives the benefit of no doubt, as an exception must not.
func (p commandPattern) is(call Call) bool {
	return p.covers(call) == yes && split(programName(call.Program), call.Args).hasOperands(p.operands, true) == yes
}

// arguments are those of a call, sorted.
type arguments struct {
	program  string
	options  []string
	operands []operand
	open     bool // some argument is not known, and may be an option
}

type operand struct {
	text      string
	skippable bool // it may be the value of the option before it
}

func split(program string, args []string) arguments {
	a := arguments{program: program}
	afterOption, ended := false, false
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, _, valued := strings.Cut(arg, "=")
		switch {
		case arg == "--" && !ended:
			ended, afterOption = true, false
		case ended || len(arg) < 2 || arg[0] != '-':
			a.open = a.open || !ended && strings.HasPrefix(arg, Unknown)
			a.operands = append(a.operands, operand{arg, afterOption || strings.HasPrefix(arg, "+")})
			afterOption = false
		case program == "git" && a.gitTakesValue(arg):
			a.options = append(a.options, arg)
			i++
		default:
			a.open = a.open || strings.Contains(name, Unknown)
			a.options = append(a.options, arg)
			afterOption = !valued && program != "git"
		}
	}
	return a
}

func (a arguments) hasAnyOption(alternatives []string) fit {
	switch {
	case slices.ContainsFunc(alternatives, a.hasOption):
		return yes
	case a.open:
		return maybe
	default:
		return no
	}
}

// hasOperands looks for the words in order. If the first reads as a subcommand, no other may come before it.
func (a arguments) hasOperands(wanted [][]string, strictly bool) fit {
	if len(wanted) == 0 {
		return yes
	}
	anchored := strictly || isSubcommand(a.program, wanted[0][0])
	next, unsure := 0, false
	for _, o := range a.operands {
		switch {
		case slices.ContainsFunc(wanted[next], func(word string) bool { return sameWord(word, o.text) }):
			if next++; next == len(wanted) {
				return yes
			}
		case slices.ContainsFunc(wanted[next], func(word string) bool { return mayBecome(o.text, word) }):
			unsure = true
		case strictly || anchored && next == 0 && !o.skippable && !unsure:
			return no
		}
	}
	if unsure {
		return maybe
	}
	return no
}

// sameWord takes a path however it is spelt.
func sameWord(pattern, arg string) bool {
	return wildcard(pattern, arg) || strings.Contains(pattern+arg, "/") && wildcard(path.Clean(pattern), path.Clean(arg))
}

// mayBecome reports whether an argument with an unknown part could turn out to match.
func mayBecome(arg, pattern string) bool {
	known, _, unsure := strings.Cut(arg, Unknown)
	fixed, _, starred := strings.Cut(pattern, "*")
	return unsure && (strings.HasPrefix(fixed, known) || starred && strings.HasPrefix(known, fixed))
}

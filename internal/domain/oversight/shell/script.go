// Package shell reads a command line without running it: which programs it
// starts, and which files it plainly reads and writes.
package shell

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"abumi/internal/adapter/client"
	"abumi/internal/base/text"
)

// Script is what can be told of a command line.
type Script struct {
	Calls  []Call
	Writes []client.Write // in order, with absolute paths
	// Opaque is set if it may write files other than those of Writes.
	Opaque bool
	// BeyondGit is set if it is opaque for another reason than git bringing files.
	BeyondGit bool
	// Lingers is set if it may leave something running.
	Lingers bool
	// Wrappers are the calls that only start another, such as sudo and env, with their own arguments.
	Wrappers []Call
	// Hidden is set if the command line itself has a shell run commands that are not among Calls.
	Hidden bool

	redirected []client.Read // into commands
	ranges     []client.Read // what its loops go through
}

// Call is one program that the command line starts, without any sudo, env or the like before it.
type Call struct {
	Program string // the last part of its path
	Args    []string
	Path    string // the program as it was written
	Dir     string // where it runs; "" if that is not known
	Opaque  bool   // it may write files that are not plain to see
	// Followed is set if all that it does is to lead to the calls after it, as cd and bash -c do.
	Followed bool
	// InFile is set if a script file makes the call, and not the command line itself.
	InFile bool

	input string
	fed   bool // by a pipe
}

// Limits on what is read. Past them a script is opaque.
const (
	maxLength  = 4 << 20
	maxNesting = 200 // brackets, which the parser follows by recursion
	maxDepth   = 4   // shells within shells
)

// Read parses a command line for bash that is to run in dir. home stands for ~,
// and variables are others whose value is known, each as NAME=VALUE.
func Read(command, dir, home string, variables ...string) Script {
	r := &reader{script: &Script{}, dir: dir, vars: map[string]string{"HOME": home}, expanded: map[syntax.Node]bool{}}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		r.vars[name] = value
	}
	r.source(command)
	return *r.script
}

// reader follows a script as a shell would, but takes every branch.
type reader struct {
	script *Script
	dir    string // "" once it is not known
	vars   map[string]string
	depth  int
	fed    bool // the statement at hand follows a pipe
	inFile bool

	expanded map[syntax.Node]bool // the substitutions that have been followed
}

// loseTrack notes that the script may write files that cannot be named.
func (r *reader) loseTrack() { r.script.Opaque, r.script.BeyondGit = true, true }

func (r *reader) source(command string) {
	if len(command) > maxLength || r.depth > maxDepth || nesting(command) > maxNesting {
		r.hide()
		return
	}
	r.depth++
	defer func() { r.depth-- }()
	// A shell runs what comes before a mistake.
	for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(command)) {
		if err != nil {
			r.hide()
			return
		}
		r.statement(stmt, unknown)
		syntax.Walk(stmt, r.substitute)
	}
}

func nesting(command string) (deepest int) {
	depth := 0
	for i := range len(command) {
		switch command[i] {
		case '(', '{':
			depth++
		case ')', '}':
			depth = max(depth-1, 0)
		}
		deepest = max(deepest, depth)
	}
	return deepest
}

// statement follows one statement that is given input, and returns what it prints.
func (r *reader) statement(stmt *syntax.Stmt, input string) string {
	r.script.Lingers = r.script.Lingers || stmt.Background
	for _, redirect := range stmt.Redirs {
		input = r.input(redirect, input)
	}
	// The files are named before the command can change folder.
	targets := r.targets(stmt.Redirs)
	output := r.command(stmt.Cmd, input)
	for _, t := range targets {
		if t.stdout {
			r.put(t.path, output, t.appends)
			output = ""
		} else {
			r.put(t.path, unknown, t.appends)
		}
	}
	return output
}

func (r *reader) statements(stmts []*syntax.Stmt, input string) string {
	var output strings.Builder
	for _, stmt := range stmts {
		output.WriteString(r.statement(stmt, input))
	}
	return output.String()
}

func (r *reader) command(command syntax.Command, input string) string {
	switch c := command.(type) {
	case nil:
		return ""
	case *syntax.CallExpr:
		return r.call(c, input)
	case *syntax.Block:
		return r.statements(c.Stmts, input)
	case *syntax.Subshell:
		defer func(dir string) { r.dir = dir }(r.dir)
		return r.statements(c.Stmts, input)
	case *syntax.DeclClause:
		r.assign(c.Args)
		return ""
	case *syntax.BinaryCmd:
		first := r.statement(c.X, input)
		if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
			defer func(fed bool) { r.fed = fed }(r.fed)
			r.fed = true
			return r.statement(c.Y, first)
		}
		return first + r.statement(c.Y, input)
	}
	syntax.Walk(command, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.WordIter:
			delete(r.vars, node.Name.Value)
			items := slices.DeleteFunc(r.fields(node.Items), func(item string) bool { return !known(item) })
			r.script.ranges = append(r.script.ranges, Call{Dir: r.dir}.at(client.Read{}, items)...)
			return false
		case *syntax.CmdSubst, *syntax.ProcSubst:
			return !r.substitute(node)
		case *syntax.Stmt:
			r.statement(node, unknown)
			return false
		}
		return true
	})
	return unknown
}

func (r *reader) call(call *syntax.CallExpr, input string) string {
	if len(call.Args) == 0 {
		r.assign(call.Assigns)
		return ""
	}
	for _, assign := range call.Assigns {
		r.word(assign.Value)
	}
	return r.run(r.fields(call.Args), input)
}

// run follows one program, and returns what it prints.
func (r *reader) run(args []string, input string) string {
	if args = r.unwrap(args); len(args) == 0 {
		return unknown
	}
	call := Call{Program: strings.TrimSuffix(filepath.Base(args[0]), ".exe"), Args: args[1:], Path: args[0], Dir: r.dir, input: input, fed: r.fed, InFile: r.inFile}
	at := len(r.script.Calls)
	r.script.Calls = append(r.script.Calls, call)
	if output, followed := r.follow(call, input); followed {
		r.script.Calls[at].Followed = !r.script.Calls[at].Opaque && text.Among(call.Program, "cd pushd popd eval sh bash zsh dash")
		return output
	}
	r.nested(call)
	if strings.Contains(args[0], "/") && r.runFile(args[0], false) {
		return unknown
	}
	if !harmless(call) {
		r.script.Opaque, r.script.Calls[at].Opaque = true, true
		r.script.BeyondGit = r.script.BeyondGit || call.Git() == "" || call.Git() == "apply"
	}
	return unknown
}

// String gives the call as it might be typed.
func (c Call) String() string {
	return strings.TrimSpace(fmt.Sprint(c.Program, " ", strings.ReplaceAll(strings.Join(c.Args, " "), unknown, "…")))
}

// Operands returns the arguments that are no options, and no values of the options named.
func (c Call) Operands(withValue ...string) []string {
	var operands []string
	for i := 0; i < len(c.Args); i++ {
		switch arg := c.Args[i]; {
		case arg == "--":
			return append(operands, c.Args[i+1:]...)
		case slices.Contains(withValue, arg):
			i++
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		}
	}
	return operands
}

// Has reports whether the call has the long option, or the one-letter one alone or among others.
func (c Call) Has(letter rune, long string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool {
		if name, isLong := strings.CutPrefix(arg, "--"); isLong {
			name, _, _ = strings.Cut(name, "=")
			return name == long
		}
		return letter != 0 && strings.HasPrefix(arg, "-") && strings.ContainsRune(arg, letter)
	})
}

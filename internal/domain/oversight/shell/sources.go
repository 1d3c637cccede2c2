package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/base/text"
)

// Sources returns the files that may hold the text of the program that a call
// runs. They need not exist. inline is set if the command line itself holds it.
func (c Call) Sources() (files []string, inline bool) {
	operands := c.Operands()
	switch program := strings.TrimRight(c.Program, "0123456789."); {
	case strings.Contains(c.Path, "/") && !text.Among(program, interpreters):
		files = []string{c.Path}
	case program == "python" && len(c.Args) > 1 && c.Args[0] == "-m":
		module := strings.ReplaceAll(c.Args[1], ".", "/")
		files = []string{module + ".py", module + "/__main__.py"}
	case text.Among(program, interpreters):
		if len(operands) == 0 || operands[0] == "-" || slices.ContainsFunc(c.Args, func(arg string) bool { return text.Among(arg, "-c -e -p -r --eval") }) {
			return nil, true
		}
		files = operands[:min(len(operands), 1)]
		if operands[0] == "run" { // as in deno run
			files = operands[1:min(len(operands), 2)]
		}
	case program == "go" && len(operands) > 1 && operands[0] == "run":
		files = []string{operands[1], operands[1] + "/main.go"}
	case program == "git" && len(operands) > 0 && operands[0] == "apply":
		return c.within(operands[1:]), len(operands) == 1
	case program == "patch":
		return c.within(operands), true
	}
	return c.within(files), false
}

const interpreters = "python node deno bun tsx ts-node ruby perl php lua sh bash zsh dash source"

// Recipes returns the files in which a task runner looks up what to run.
func (c Call) Recipes() []string {
	switch c.Program {
	case "make":
		return c.within([]string{"Makefile"})
	case "just":
		return c.within([]string{"justfile"})
	case "npm", "pnpm", "yarn", "bun":
		return c.within([]string{"package.json"})
	default:
		return nil
	}
}

// Git returns the command of git's that a call runs, or "".
func (c Call) Git() string {
	if c.Program != "git" {
		return ""
	}
	return append(c.Operands("-C", "-c", "--git-dir", "--work-tree", "--namespace"), "")[0]
}

// Places returns the call's folder, and those of its first few operands that read as paths.
func (c Call) Places() []string {
	const most = 4
	paths := slices.DeleteFunc(c.Operands(), func(arg string) bool { return !strings.Contains(arg, "/") || strings.ContainsAny(arg, "\n(") })
	return c.within(append(paths[:min(len(paths), most)], "."))
}

// within makes names absolute, and leaves out those that it cannot.
func (c Call) within(names []string) (paths []string) {
	for _, name := range names {
		switch {
		case !known(name):
		case filepath.IsAbs(name):
			paths = append(paths, filepath.Clean(name))
		case c.Dir != "":
			paths = append(paths, filepath.Join(c.Dir, name))
		}
	}
	return paths
}

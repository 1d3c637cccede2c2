package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/base/text"
)

// wrapper says whether a program only starts another: which of its options take a
// value, and how many operands of its own come first.
func wrapper(program string) (valued string, operands int, is bool) {
	switch program {
	case "sudo", "doas":
		return "-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir", 0, true
	case "env":
		return "-u -C --unset --chdir", 0, true
	case "timeout":
		return "-s -k --signal --kill-after", 1, true
	case "nice", "ionice":
		return "-n -c --adjustment", 0, true
	case "xargs":
		return "-I -J -n -L -P -s -d -E -a --max-args --max-procs --delimiter --arg-file", 0, true
	case "stdbuf":
		return "-i -o -e", 0, true
	case "time":
		return "-f -o", 0, true
	case "exec":
		return "-a", 0, true
	case "npx", "bunx", "uvx":
		return "-p --package --from --with", 0, true
	case "flock", "taskset", "chrt":
		return "-w -E", 1, true
	default:
		return "", 0, text.Among(program, "command builtin nohup setsid busybox caffeinate")
	}
}

// unwrap takes off the programs that only start another.
func (r *reader) unwrap(args []string) []string {
	for len(args) > 0 {
		program := filepath.Base(args[0])
		valued, operands, is := wrapper(program)
		if len(args) > 2 && text.Among(program, "uv poetry pipenv pdm hatch pnpm bundle") && text.Among(args[1], "run exec") && program+args[1] != "pnpmrun" {
			valued, operands, is = "--with --project --directory --group --extra --python", 1, true
		}
		if !is {
			break
		}
		own := ownArguments(args[1:], valued, operands)
		if program == "command" && (slices.Contains(own, "-v") || slices.Contains(own, "-V")) {
			return nil
		}
		args = args[1+len(own):]
		r.script.Wrappers = append(r.script.Wrappers, Call{Program: program, Args: own, Dir: r.dir, Followed: len(args) > 0, InFile: r.inFile})
		r.script.Lingers = r.script.Lingers || program == "setsid"
		args = r.wrapped(program, own, args)
	}
	return args
}

func ownArguments(args []string, valued string, operands int) []string {
	n := 0
	for ; n < len(args); n++ {
		switch arg := args[n]; {
		case text.Among(arg, valued):
			n++
		case strings.HasPrefix(arg, "-S") && strings.Contains(arg, " "):
			return args[:n]
		case strings.HasPrefix(arg, "-"), strings.Contains(arg, "=") && (n == 0 || args[n-1] != "-S" && args[n-1] != "-c"):
		case operands == 0:
			return args[:n]
		default:
			operands--
		}
	}
	return args
}

// wrapped returns the call that a wrapper makes of the arguments after its own.
func (r *reader) wrapped(program string, own, args []string) []string {
	last := append([]string{""}, own...)[len(own)]
	switch {
	case len(args) == 0:
		return nil
	case program == "env" && (last == "-S" || last == "--split-string" || strings.HasPrefix(args[0], "-S")):
		return []string{"sh", "-c", strings.TrimPrefix(strings.Join(args, " "), "-S")}
	case text.Among(program, "flock npx") && last == "-c":
		return []string{"sh", "-c", args[0]}
	case program == "xargs":
		if token := (Call{Args: own}).value("-I", "-J"); token != "" {
			return filled(args, token)
		}
		return append(slices.Clone(args), unknown)
	default:
		return args
	}
}

// filled puts what is not known in the place of a token such as {}.
func filled(args []string, token string) []string {
	args = slices.Clone(args)
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], token, unknown)
	}
	return args
}

// nested follows the commands that a program is given to run, beside its own work.
func (r *reader) nested(c Call) {
	switch {
	case r.depth > maxDepth:
		r.hide()
	case c.Program == "find":
		for args := c.Args; ; {
			start := slices.IndexFunc(args, func(arg string) bool { return text.Among(arg, "-exec -execdir -ok -okdir") })
			if start < 0 {
				return
			}
			args = args[start+1:]
			end := slices.IndexFunc(append(slices.Clone(args), ";"), func(arg string) bool { return arg == ";" || arg == "+" })
			r.depth++
			r.run(filled(args[:end], "{}"), unknown)
			r.depth--
			args = args[end:]
		}
	case c.Program == "watch":
		r.source(strings.Join(c.Args[len(ownArguments(c.Args, "-n --interval", 0)):], " "))
	case text.Among(c.Program, "su script fish ksh") && c.value("-c", "--command") != "":
		r.source(c.value("-c", "--command"))
	case c.Program == "trap" && len(c.Args) > 1:
		r.source(c.Args[0])
	case c.Program == "git" && strings.HasPrefix(c.value("-c"), "alias."):
		r.hide()
	case c.Git() == "submodule" && slices.Contains(c.Args, "foreach"):
		args := c.Args[slices.Index(c.Args, "foreach")+1:]
		r.source(strings.Join(args[len(ownArguments(args, "", 0)):], " "))
	case c.Git() == "rebase" && c.value("-x", "--exec") != "":
		r.source(c.value("-x", "--exec"))
	}
}

// hide notes that the script runs commands that cannot be told.
func (r *reader) hide() {
	r.loseTrack()
	r.script.Hidden = r.script.Hidden || !r.inFile
}

// value returns the first value of an option, or "".
func (c Call) value(names ...string) string { return append(c.values(names...), "")[0] }

// values returns what the call gives for an option, as the next argument or joined to its name.
func (c Call) values(names ...string) (values []string) {
	for i, arg := range c.Args {
		for _, name := range names {
			joint := name
			if len(name) > 2 {
				joint += "="
			}
			if arg == name && i+1 < len(c.Args) {
				values = append(values, c.Args[i+1])
			} else if value, ok := strings.CutPrefix(arg, joint); ok && value != "" {
				values = append(values, value)
			}
		}
	}
	return values
}

package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"abumi/internal/adapter/client"
	"abumi/internal/base/ospath"
	"abumi/internal/base/text"
)

// follow works out a call of a program whose effect is plain to see.
func (r *reader) follow(c Call, input string) (output string, followed bool) {
	switch c.Program {
	case "echo":
		return r.echo(c.Args), true
	case "printf":
		return r.printf(c.Args), true
	case "cat":
		return r.cat(c, input), true
	case "tee":
		for _, name := range c.Operands() {
			r.put(r.path(name), input, c.Has('a', "append"))
		}
		return input, true
	case "cd", "pushd", "popd":
		r.dir = r.path(append(c.Operands(), "")[0])
	case "rm", "unlink":
		for _, name := range c.Operands() {
			r.write(client.Remove(r.path(name)))
		}
	case "touch":
		for _, name := range c.Operands("-r", "-t", "-d") {
			r.put(r.path(name), "", true)
		}
	case "cp", "mv", "ln":
		r.transfer(c)
	case "sed", "perl":
		return unknown, r.editInPlace(c)
	case "git":
		if operands := c.Operands("-c"); !c.Has('C', "cached") && len(operands) > 0 && (operands[0] == "mv" || operands[0] == "rm") {
			return r.follow(Call{Program: operands[0], Args: append([]string{"--"}, operands[1:]...)}, input)
		}
		return "", false
	case "apply_patch", "applypatch":
		r.patch(append(c.Operands(), input)[0])
	case "eval":
		r.source(strings.Join(c.Args, " "))
		return unknown, true
	case "sh", "bash", "zsh", "dash", "source", ".":
		r.shell(c, input)
		return unknown, true
	default:
		return "", false
	}
	return "", true
}

func (r *reader) echo(args []string) string {
	options := ""
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
		options, args = options+args[0], args[1:]
	}
	line := strings.Join(args, " ")
	if strings.Contains(options, "e") {
		line = r.printf([]string{"%b", line})
	}
	if !strings.Contains(options, "n") {
		line += "\n"
	}
	return line
}

func (r *reader) printf(args []string) string {
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) == 0 || args[0] == "-v" {
		return unknown
	}
	var output strings.Builder
	// The format is used again for as long as arguments are left.
	for format, values := args[0], args[1:]; ; {
		piece, used, err := expand.Format(r.config(), format, values)
		output.WriteString(orUnknown(piece, err))
		if values = values[used:]; used == 0 || len(values) == 0 || output.Len() > maxLength {
			return orUnknown(output.String(), nil)
		}
	}
}

func (r *reader) cat(c Call, input string) string {
	switch names := c.Operands(); {
	case len(names) < len(c.Args):
		return unknown
	case len(names) == 0:
		return input
	}
	var output strings.Builder
	for _, name := range c.Args {
		if name == "-" {
			output.WriteString(input)
		} else if output.Len() <= maxLength {
			output.WriteString(r.content(name))
		}
	}
	return orUnknown(output.String(), nil)
}

// transfer follows a copy, a move or a link.
func (r *reader) transfer(c Call) {
	names := c.Operands()
	if len(names) < 2 || c.Has('t', "target-directory") {
		r.loseTrack()
		return
	}
	last := names[len(names)-1]
	for _, name := range names[:len(names)-1] {
		from, to := r.path(name), r.path(last)
		if to != "" && (ospath.IsDir(to) || strings.HasSuffix(last, "/")) {
			to = filepath.Join(to, filepath.Base(name))
		}
		switch {
		case from == "" || ospath.IsDir(from) || c.Program == "ln":
			r.loseTrack()
			if r.write(client.Opaque(to)); c.Program == "mv" {
				r.write(client.Remove(from))
			}
		case c.Program == "cp":
			r.put(to, r.content(name), false)
		default:
			move := client.Transform(to, func(before string) (string, client.Certainty) { return before, client.Exact })
			move.From = from
			r.write(move)
		}
	}
}

// editInPlace follows sed -i and perl -i, of which the files are known and the outcome is not.
func (r *reader) editInPlace(c Call) (followed bool) {
	if !c.Has('i', "in-place") {
		return c.Program == "sed"
	}
	names := c.Operands("-e", "-f", "--expression", "--file")
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" }) // BSD's -i ''
	if len(names) > 0 && !slices.ContainsFunc(c.Args, func(arg string) bool { return arg == "-e" || arg == "-f" || strings.HasPrefix(arg, "--expr") }) {
		names = names[1:] // the program
	}
	for _, name := range names {
		r.write(client.Opaque(r.path(name)))
	}
	return true
}

func (r *reader) patch(text string) {
	writes, err := client.Patch(text)
	if err != nil || !known(text) || r.dir == "" {
		r.loseTrack()
		return
	}
	for _, w := range writes {
		r.write(w.In(r.dir))
	}
}

// shell follows a shell within the shell.
func (r *reader) shell(c Call, input string) {
	defer func(dir string) { r.dir = dir }(r.dir)
	switch operands := c.Operands("-o"); {
	case len(operands) > 0 && c.Has('c', "command"):
		r.source(operands[0])
	case len(operands) > 0:
		if !r.runFile(operands[0], true) {
			r.loseTrack()
			r.script.Hidden = r.script.Hidden || !r.inFile && !known(operands[0]) && !text.Among(c.Program, "source .")
			r.script.Calls[len(r.script.Calls)-1].Opaque = true
		}
	case known(input):
		r.source(input)
	default: // it may be kept open, and be typed into later
		r.hide()
		r.script.Lingers = true
	}
}

// runFile follows a script in a file, and reports whether it is one for a shell.
// Which of its branches run is not plain to see, so it gives no writes beforehand.
func (r *reader) runFile(name string, forShell bool) bool {
	script := r.content(name)
	first, _, _ := strings.Cut(script, "\n")
	if !known(script) || !forShell && (!strings.HasPrefix(first, "#!") || !strings.HasSuffix(strings.TrimSpace(first), "sh")) {
		return false
	}
	at := len(r.script.Calls) - 1
	defer func(dir string, writes int) {
		if len(r.script.Writes) > writes {
			r.loseTrack()
		}
		r.script.Calls[at].Opaque = r.script.Opaque
		r.dir, r.script.Writes = dir, r.script.Writes[:writes]
	}(r.dir, len(r.script.Writes))
	defer func(was bool) { r.inFile = was }(r.inFile)
	r.inFile = true
	r.source(script)
	return true
}

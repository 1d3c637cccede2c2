package shell

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"abumi/internal/adapter/client"
)

// unknown stands in a word or an output for whatever only running the script would tell.
const unknown = "\uFFFF"

func known(s string) bool { return !strings.Contains(s, unknown) }

func (r *reader) config() *expand.Config {
	return &expand.Config{
		Env: expand.FuncEnviron(func(name string) string {
			switch value, set := r.vars[name]; {
			case name == "IFS":
				return ""
			case name == "PWD" && r.dir != "":
				return r.dir
			case set:
				return value
			default:
				return unknown
			}
		}),
		CmdSubst: func(out io.Writer, inner *syntax.CmdSubst) error {
			r.expanded[inner] = true
			_, err := io.WriteString(out, r.command(&syntax.Subshell{Stmts: inner.Stmts}, unknown))
			return err
		},
		ProcSubst: func(inner *syntax.ProcSubst) (string, error) {
			r.substitute(inner)
			return "/dev/fd/63" + unknown, nil
		},
		ReadDir2: os.ReadDir,
	}
}

// substitute follows a substitution that no expansion has reached, such as a default value. It is for [syntax.Walk].
func (r *reader) substitute(node syntax.Node) bool {
	var inner []*syntax.Stmt
	switch node := node.(type) {
	case *syntax.CmdSubst:
		inner = node.Stmts
	case *syntax.ProcSubst:
		inner = node.Stmts
	default:
		return true
	}
	first := !r.expanded[node]
	if r.expanded[node] = true; first {
		r.command(&syntax.Subshell{Stmts: inner}, unknown)
	}
	return true
}

func (r *reader) word(w *syntax.Word) string { return orUnknown(expand.Literal(r.config(), w)) }

func orUnknown(s string, err error) string {
	if err != nil || len(s) > maxLength {
		return unknown
	}
	return s
}

func (r *reader) fields(words []*syntax.Word) []string {
	fields, err := expand.Fields(r.config(), words...)
	if err != nil {
		fields = nil
		for _, w := range words { // the other words still tell which program it is
			fields = append(fields, cmp.Or(w.Lit(), unknown))
		}
	}
	return fields
}

func (r *reader) assign(assigns []*syntax.Assign) {
	for _, a := range assigns {
		if a.Name == nil || a.Naked {
			continue
		}
		if r.vars[a.Name.Value] = r.word(a.Value); a.Append || a.Array != nil {
			delete(r.vars, a.Name.Value)
		}
	}
}

// input returns what a statement reads once the redirection is applied.
func (r *reader) input(redirect *syntax.Redirect, before string) string {
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		return r.document(redirect)
	case syntax.WordHdoc:
		return r.word(redirect.Word) + "\n"
	case syntax.RdrIn:
		name := r.word(redirect.Word)
		r.script.redirected = append(r.script.redirected, Call{Dir: r.dir, InFile: r.inFile}.at(client.Read{}, []string{name})...)
		return r.content(name)
	default:
		return before
	}
}

func (r *reader) document(redirect *syntax.Redirect) string {
	var body string
	switch delimiter := redirect.Word.Lit(); {
	case redirect.Hdoc == nil:
	case delimiter == "" || strings.Contains(delimiter, `\`): // it is quoted, and so the body is literal
		body = redirect.Hdoc.Lit()
	default:
		body = orUnknown(expand.Document(r.config(), redirect.Hdoc))
	}
	if redirect.Op != syntax.DashHdoc {
		return body
	}
	var stripped strings.Builder
	for line := range strings.Lines(body) {
		stripped.WriteString(strings.TrimLeft(line, "\t"))
	}
	return stripped.String()
}

// target is a file that a statement's output is sent to.
type target struct {
	path            string
	stdout, appends bool
}

func (r *reader) targets(redirects []*syntax.Redirect) []target {
	var targets []target
	for _, redirect := range redirects {
		switch redirect.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			targets = append(targets, target{
				path: r.path(r.word(redirect.Word)), stdout: redirect.N == nil || redirect.N.Value == "1",
				appends: redirect.Op == syntax.AppOut || redirect.Op == syntax.AppAll,
			})
		}
	}
	return targets
}

// path makes a name absolute, or gives "" if it cannot be known.
func (r *reader) path(name string) string {
	switch {
	case name == "" || !known(name):
		return ""
	case filepath.IsAbs(name) || strings.HasPrefix(name, "/dev/"):
		return filepath.Clean(name)
	case r.dir == "":
		return ""
	default:
		return filepath.Join(r.dir, name)
	}
}

// write notes a write, unless its path is a device's or is not known.
func (r *reader) write(w client.Write) {
	switch {
	case w.Path == "":
		r.loseTrack()
	case !strings.HasPrefix(filepath.ToSlash(w.Path), "/dev/"):
		r.script.Writes = append(r.script.Writes, w)
	}
}

func (r *reader) put(path, content string, appends bool) {
	switch {
	case !known(content):
		r.write(client.Opaque(path))
	case appends:
		r.write(client.Transform(path, func(before string) (string, client.Certainty) { return before + content, client.Exact }))
	default:
		r.write(client.Put(path, content))
	}
}

// content returns what a file holds at this point of the script.
func (r *reader) content(name string) string {
	path := r.path(name)
	var data []byte
	readable := false
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= maxLength {
		data, err = os.ReadFile(path)
		readable = err == nil
	}
	for _, w := range r.script.Writes {
		if w.Path == path {
			var certainty client.Certainty
			data, certainty = w.After(data)
			readable = certainty == client.Exact && w.From == "" && !w.Delete
		}
	}
	if !readable || r.script.Opaque {
		return unknown
	}
	return string(data)
}

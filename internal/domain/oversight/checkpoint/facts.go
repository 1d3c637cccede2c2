package checkpoint

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/adapter/client"
	"abumi/internal/base/ospath"
	"abumi/internal/core/policy"
	"abumi/internal/core/tree"
	"abumi/internal/domain/oversight/shell"
	"abumi/internal/domain/project"
)

// Use is what a tool does, as far as that is plain to see. Its paths are absolute.
type Use struct {
	Script shell.Script // its shell command, parsed
	Reads  []client.Read
	Writes []client.Write
}

// JudgeUse is [Post.Judge] for a tool whose use has been worked out already.
func (c *Post) JudgeUse(action policy.Action, use Use) policy.Verdict {
	return c.judge(c.facts(action, use), nil)
}

// Parse reads a command line that is to run in dir, with the variables that say where the user's files are.
func Parse(h *project.Host, command, dir string) shell.Script {
	if home := h.Getenv("ABUMI_HOME"); home != "" {
		return shell.Read(command, dir, h.Getenv("HOME"), "ABUMI_HOME="+home)
	}
	return shell.Read(command, dir, h.Getenv("HOME"))
}

func (c *Post) parse(action policy.Action) (use Use) {
	dir := client.Absolute(c.project.Root, action.Dir)
	for _, path := range action.Reads {
		use.Reads = append(use.Reads, client.Read{Path: client.Absolute(dir, path)})
	}
	for _, path := range action.Writes {
		use.Writes = append(use.Writes, client.Opaque(client.Absolute(dir, path)))
	}
	if action.Command != "" {
		use.Script = Parse(c.project.Host, action.Command, dir)
		use.Reads, use.Writes = append(use.Reads, use.Script.Reads()...), append(use.Writes, use.Script.Writes...)
	}
	return use
}

// facts finds out what the rules need to know of an action.
func (c *Post) facts(action policy.Action, use Use) policy.Facts {
	f := policy.Facts{Action: action, Agent: c.agent}
	if f.Reads, f.Writes = nil, nil; c.Policy().Empty() && action.Checkpoint != policy.Tool {
		return f // of the defaults, only that about abumi's keys asks for paths
	}
	for _, r := range use.Reads {
		if r.Unsure {
			f.MayRead = append(f.MayRead, c.inFolder(r)...)
		} else {
			f.Reads = slices.Concat(f.Reads, c.names(r.Path), c.inFolder(r))
		}
	}
	if c.Policy().Empty() {
		return f
	}
	for _, w := range use.Writes {
		for _, path := range slices.DeleteFunc([]string{w.Path, w.From}, func(path string) bool { return path == "" }) {
			f.Writes = slices.Concat(f.Writes, c.names(path), c.inFolder(client.Read{Path: path}))
		}
	}
	f.Local = c.reachesLocal(action)
	f.Calls, f.Text = calls(use.Script), cmp.Or(action.Text, action.Command)
	return f
}

func calls(script shell.Script) (all []policy.Call) {
	for _, call := range slices.Concat(script.Wrappers, script.Calls) {
		// To run as another user is more than to lead to a call.
		next := policy.Call{Program: call.Program, Args: call.Args, Passive: call.Followed && call.Program != "sudo" && call.Program != "doas"}
		if call.InFile {
			next = plainPart(next)
		}
		all = append(all, next)
	}
	if script.Hidden {
		all = append(all, policy.Call{Program: policy.Unknown})
	}
	return all
}

// plainPart raises no doubt over a call in a script file. Launchers such as gradlew are
// full of variables, and a person would be asked about every build.
func plainPart(call policy.Call) policy.Call {
	plain := policy.Call{Program: strings.ReplaceAll(call.Program, policy.Unknown, "…"), Passive: true}
	for _, arg := range call.Args {
		plain.Args = append(plain.Args, strings.ReplaceAll(arg, policy.Unknown, "…"))
	}
	return plain
}

// names returns a path as rules write it. One that leads through a link has both its names.
func (c *Post) names(path string) []string {
	resolved := c.name(project.RealPath(path))
	// A link above the project, as from /tmp on macOS, makes no other file of it.
	if written := c.name(path); written != resolved && (filepath.IsLocal(written) && written[0] != '~' || resolved[0] == '~' || !filepath.IsLocal(resolved)) {
		return []string{written, resolved}
	}
	return []string{resolved}
}

func (c *Post) name(path string) string {
	if rel, ok := ospath.Inside(c.project.Root, path); ok {
		return rel
	}
	if home := cmp.Or(c.project.Getenv("HOME"), c.project.Getenv("USERPROFILE")); home != "" {
		if rel, ok := ospath.Inside(home, path); ok {
			return strings.TrimSuffix("~/"+rel, "/.")
		}
	}
	return "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
}

// isName reports whether a text is the name of a file or an element, which is no secret even where a confidential file has it.
func (c *Post) isName(s string) bool {
	if fs.ValidPath(s) && c.project.Tree.Type(s) != tree.Missing {
		return true
	}
	rec, err := c.project.Record()
	return err == nil && rec.Model.ByID(s) != nil
}

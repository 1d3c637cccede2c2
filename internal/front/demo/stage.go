package demo

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"abumi/internal/domain/oversight/checkpoint"
)

//go:embed shop.txtar
var shop []byte

// stage is the scratch repository and the telling. After its first error every step does nothing.
type stage struct {
	executable    string
	out           io.Writer
	scratch, root string
	env           map[string]string // what each command gets in place of the user's settings
	closers       []io.Closer
	err           error
}

func newStage(ctx context.Context, executable string, out io.Writer) (*stage, error) {
	scratch, err := os.MkdirTemp("", "abumi-demo-")
	if err != nil {
		return nil, fmt.Errorf("make a scratch folder: %w", err)
	}
	s := &stage{executable: executable, out: out, scratch: scratch, root: filepath.Join(scratch, "shop")}
	s.env = map[string]string{"ABUMI_HOME": filepath.Join(scratch, "home"), "GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1"}
	for _, file := range txtar.Parse(shop).Files {
		s.put(file.Name, string(file.Data))
	}
	for _, args := range [][]string{
		{"init", "--quiet", "--initial-branch=main"}, {"config", "user.name", "architect"}, {"config", "user.email", "architect@example.com"},
	} {
		s.output(s.command(ctx, "git", args...))
	}
	s.commit(ctx, "Open the shop")
	return s, nil
}

func (s *stage) commit(ctx context.Context, message string) {
	s.output(s.command(ctx, "git", "add", "--all"))
	s.output(s.command(ctx, "git", "commit", "--quiet", "--message", message))
}

func (s *stage) strike() {
	for _, c := range s.closers {
		c.Close()
	}
	os.RemoveAll(s.scratch)
}

func (s *stage) put(name, content string) {
	if s.err == nil {
		path := filepath.Join(s.root, name)
		s.err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644))
	}
}

// command starts a program in the repository, with a store of its own and none of the user's settings for abumi or git.
// It runs as a person's, even if an agent started the demo.
func (s *stage) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = s.root
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(v string) bool { return strings.HasPrefix(v, "ABUMI_") || strings.HasPrefix(v, "GIT_") })
	for _, name := range checkpoint.AgentMarks() {
		cmd.Env = append(cmd.Env, name+"=")
	}
	for name, value := range s.env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

func (s *stage) output(cmd *exec.Cmd) string {
	if s.err != nil {
		return ""
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.err = fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, out)
	}
	return string(out)
}

func (s *stage) scene(caption string) {
	if s.err == nil {
		fmt.Fprintf(s.out, "\n== %s\n", caption)
	}
}

// show tells of an action and what came back.
func (s *stage) show(action, answer string) {
	if s.err != nil {
		return
	}
	fmt.Fprintf(s.out, "\n%s\n", action)
	for line := range strings.Lines(strings.TrimSpace(answer)) {
		fmt.Fprintln(s.out, strings.TrimRight("  | "+line, " \n"))
	}
}

func (s *stage) person(ctx context.Context, args ...string) {
	typed := slices.Clone(args)
	for i, arg := range typed {
		if strings.Contains(arg, " ") {
			typed[i] = `"` + arg + `"`
		}
	}
	s.show("$ abumi "+strings.Join(typed, " "), s.output(s.command(ctx, s.executable, args...)))
}

package manual

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"abumi/internal/adapter/store/storetest"
	"abumi/internal/domain/project/projecttest"
	"abumi/internal/front/demo"
)

// install returns a folder with abumi and the few other programs that examples may start.
func install(t *testing.T) string {
	bin := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", bin, repository+"/cmd/abumi").CombinedOutput(); err != nil {
		t.Fatalf("build abumi: %v\n%s", err, out)
	}
	for program := range strings.FieldsSeq("cat cp curl git jq mkdir openssl rm sed sh true") {
		path, err := exec.LookPath(program)
		check(t, err)
		check(t, os.Symlink(path, filepath.Join(bin, program)))
	}
	return bin
}

// shell is a new user's, in the sample shop.
type shell struct {
	t       *testing.T
	project *projecttest.Fixture
	runner  *interp.Runner
	output  *os.File
}

func newShell(t *testing.T, bin string) *shell {
	sh, home, outside := &shell{t: t, project: projecttest.New(t, projecttest.Shop)}, t.TempDir(), serveOutside(t)
	source, err := filepath.Abs(repository)
	check(t, err)
	sh.output, err = os.Create(filepath.Join(t.TempDir(), "output"))
	check(t, err)
	t.Cleanup(func() { sh.output.Close() })
	env := expand.ListEnviron("PATH="+bin, "HOME="+home, "TMPDIR="+home, "BROWSER=true", "GIT_CONFIG_NOSYSTEM=1",
		"SOURCE="+source, "OUTSIDE="+outside, "HTTP_PROXY="+outside, "HTTPS_PROXY="+outside, "NO_PROXY=127.0.0.1")
	sh.runner, err = interp.New(interp.Dir(sh.project.Root), interp.Env(env), interp.StdIO(nil, sh.output, sh.output),
		interp.Params("-o", "pipefail"), interp.ExecHandlers(sh.handle))
	check(t, err)
	return sh
}

// serveOutside plays a language model and a trace collector. It is also the proxy, so that no request gets further.
func serveOutside(t *testing.T) (url string) {
	script, err := os.ReadFile("testdata/model.yaml")
	check(t, err)
	model, err := demo.ScriptedModel(script)
	check(t, err)
	routes := http.NewServeMux()
	routes.Handle("POST /v1/chat/completions", model)
	routes.HandleFunc("POST /v1/traces", func(http.ResponseWriter, *http.Request) {})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL
}

// split returns the commands of a script, each with the comment at its end.
func (sh *shell) split(script string) (commands []string) {
	lines := strings.Split(script, "\n")
	for _, statement := range sh.parse(script) {
		commands = append(commands, strings.Join(lines[statement.Pos().Line()-1:statement.End().Line()], "\n"))
	}
	return slices.Compact(commands)
}

func (sh *shell) parse(script string) []*syntax.Stmt {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	check(sh.t, err)
	return file.Stmts
}

// run runs a script up to its first failure, and returns what it printed on both streams.
func (sh *shell) run(script string) (output string, code uint8) {
	start, err := sh.output.Seek(0, io.SeekCurrent)
	check(sh.t, err)
	for _, statement := range sh.parse(script) {
		if err := sh.runner.Run(sh.t.Context(), statement); err != nil {
			status, exited := errors.AsType[interp.ExitStatus](err)
			if code = uint8(status); !exited {
				sh.t.Fatal(err)
			}
			break
		}
	}
	all, err := os.ReadFile(sh.output.Name())
	check(sh.t, err)
	return string(all[start:]), code
}

// prepare runs a premise's script for something that an example mentions, and returns what it leaves in $real.
func (sh *shell) prepare(mention, script string) string {
	quoted, err := syntax.Quote(mention, syntax.LangBash)
	check(sh.t, err)
	if output, code := sh.run("real= mention=" + quoted + "\n" + script); code != 0 {
		sh.t.Fatalf("the premise for %s exits with %d:\n%s", mention, code, output)
	}
	return sh.runner.Vars["real"].String()
}

// handle adds the command new-database, and lets a script go on past a command that runs until it is interrupted.
func (sh *shell) handle(next interp.ExecHandlerFunc) interp.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		streams, ready := interp.HandlerCtx(ctx), make(chan struct{})
		switch {
		case args[0] == "new-database":
			_, err := fmt.Fprintln(streams.Stdout, storetest.URL(sh.t))
			return err
		case slices.Contains(args, "--open"), slices.Contains(args, "--watch"):
			streams.Stdout = &herald{to: streams.Stdout, ready: ready}
		case slices.Contains(args, "serve"):
			streams.Stderr = &herald{to: streams.Stderr, ready: ready, words: `"serving"`}
		default:
			return next(ctx, args)
		}
		var err error
		ended := make(chan struct{})
		go func() {
			defer close(ended)
			err = interp.DefaultExecHandler(time.Minute)(interp.WithHandlerContext(ctx, streams), args) // it has that long to stop
		}()
		select {
		case <-ended:
			return cmp.Or[error](err, interp.ExitStatus(1))
		case <-ready:
			sh.t.Cleanup(func() { <-ended }) // the end of the test's context interrupts it
			return nil
		}
	}
}

// herald passes on what a command prints, up to the words that say that it is ready. With none, any will do.
type herald struct {
	to    io.Writer
	words string
	ready chan struct{}
}

func (h *herald) Write(data []byte) (int, error) {
	n, err := h.to.Write(data)
	if h.ready != nil && strings.Contains(string(data), h.words) {
		close(h.ready)
		h.to, h.ready = io.Discard, nil
	}
	return n, err
}

//go:build unix

package process

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

// Each process of the group holds a pipe open, so the end of the pipe is the end of the last of them.
const family = `(trap '' TERM; sleep 600) & echo started; sleep 600`

func TestNothingOutlivesAGroup(t *testing.T) {
	g, in, out, err := Converse(shellCommand(family))
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	defer out.Close()
	awaitEnd(t, out, g.End)
}

func TestNothingOutlivesAKilledParent(t *testing.T) {
	if os.Getenv("PLAY_THE_PARENT") != "" {
		cmd := shellCommand(family)
		cmd.Stdout = os.Stdout
		g, err := Start(cmd)
		if err == nil {
			err = g.Wait(t.Context())
		}
		t.Fatal(err)
	}
	parent := exec.Command(os.Args[0], "-test.run", t.Name())
	parent.Env = append(os.Environ(), "PLAY_THE_PARENT=1")
	out, err := parent.StdoutPipe()
	if err != nil || parent.Start() != nil {
		t.Fatal("the parent does not start", err)
	}
	awaitEnd(t, out, func() { _ = parent.Process.Kill() })
	_ = parent.Wait()
}

func awaitEnd(t *testing.T, out io.Reader, end func()) {
	lines := bufio.NewReader(out)
	if line, err := lines.ReadString('\n'); line != "started\n" {
		t.Fatalf("read %q, %v", line, err)
	}
	end()
	if _, err := io.ReadAll(lines); err != nil {
		t.Error(err)
	}
}

func TestShell(t *testing.T) {
	got, err := Shell(t.Context(), t.TempDir(), `echo "$ONLY$HOME"; echo loud >&2; exit 3`, []string{"ONLY=this"}, time.Hour)
	if want := (Result{Output: "this\nloud\n", ExitCode: 3}); got != want || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

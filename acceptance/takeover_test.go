//go:build unix

package acceptance

import (
	"encoding/json"
	"net"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"abumi/internal/adapter/store/storetest"
	"abumi/internal/domain/teamwork/run"
)

// replica starts a server with a home of its own, and returns its process and its address.
func (c *crew) replica(database []string) (*exec.Cmd, string) {
	c.t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		c.t.Fatal(err)
	}
	addr := free.Addr().String()
	free.Close()
	cmd, out := c.start(append([]string{"ABUMI_HOME=" + c.t.TempDir()}, database...), "abumi", "-C", c.t.TempDir(), "serve", "--addr", addr)
	c.t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		if _ = cmd.Wait(); c.t.Failed() {
			c.t.Logf("the replica said:\n%s", out)
		}
	})
	c.until("the replica listens", func() bool {
		conn, err := net.Dial("tcp", addr)
		return err == nil && conn.Close() == nil
	})
	return cmd, "http://" + addr
}

func (c *crew) until(what string, holds func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatal("it never happens that " + what)
		}
	}
}

func TestAnotherReplicaTakesARunOver(t *testing.T) {
	c := newCrew(t)
	c.Git("switch", "--quiet", "--detach") // so that main can be pushed to
	database := []string{"ABUMI_DATABASE_URL=" + storetest.URL(t), "ABUMI_ENCRYPTION_KEY=" + storetest.Key}
	admin := func(argv ...string) string {
		code, out := c.exit(append([]string{"ABUMI_HOME=" + t.TempDir()}, database...), append([]string{"abumi"}, argv...)...)
		if code != 0 {
			t.Fatalf("%v: %s", argv, out)
		}
		return out
	}
	admin("project", "add", c.Root, "--branch", "main")
	var key struct{ Key string }
	made := admin("key", "create", "--scope", "admin", "--json")
	if err := json.NewDecoder(strings.NewReader(strings.TrimLeftFunc(made, func(r rune) bool { return r != '{' }))).Decode(&key); err != nil {
		t.Fatal(made)
	}
	first, url := c.replica(database)
	c.env = append(c.env, "ABUMI_API_KEY="+key.Key, "ABUMI_API_URL="+url)
	if out := c.must(2, "abumi", "run", "crew", "Write"); !strings.Contains(out, "abumi team trust crew") {
		t.Errorf("a team that nobody has trusted: %s", out)
	}
	c.must(0, "abumi", "team", "trust", "crew")

	// The first replica stops inside the second step, after a write, and the other has none of its files.
	const fatal = "writer second 1"
	stopped, resumed := make(chan time.Time, 1), make(chan time.Time, 1)
	c.mu.Lock()
	c.sees = func(call string) {
		if call == fatal && c.calls[call] == 1 {
			_ = syscall.Kill(-first.Process.Pid, syscall.SIGSTOP)
			// Until all its threads have stopped, one of them could still take the reply.
			_, _ = syscall.Wait4(first.Process.Pid, nil, syscall.WUNTRACED, nil)
			stopped <- time.Now()
		} else if call == fatal && c.calls[call] == 2 {
			resumed <- time.Now()
		}
	}
	c.mu.Unlock()
	follower, _ := c.start(nil, "abumi", "run", "crew", "Write")
	c.until("the first replica stops", func() bool { return len(stopped) > 0 })
	_ = follower.Process.Kill()
	_ = follower.Wait()
	_, url = c.replica(database)
	c.env = append(c.env, "ABUMI_API_URL="+url)
	c.until("the other goes on", func() bool {
		if r := c.latest(); r.Status == run.Failed {
			t.Fatalf("the run failed: %s", r.Reason)
		}
		return len(resumed) > 0
	})
	t.Logf("taken over after %s", (<-resumed).Sub(<-stopped))

	// The old owner wakes with its model's reply in hand, and must do nothing with it.
	_ = syscall.Kill(-first.Process.Pid, syscall.SIGCONT)
	id := c.latest().ID
	c.must(3, "abumi", "runs", "follow", id)
	c.must(0, "abumi", "runs", "answer", id, "approve")
	if status := c.latest().Status; status != run.Done {
		t.Errorf("it is %s", status)
	}
	calls := crewCalls(1)
	calls[fatal] = 2
	c.merged(calls)
}

//go:build unix

package store

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"abumi/internal/base/fault"
)

// TestMain lets the test binary play another process, to be killed or paused.
func TestMain(m *testing.M) {
	role := os.Getenv("STORE_TEST_ROLE")
	if role == "" {
		m.Run()
		return
	}
	var o Options
	err := json.Unmarshal([]byte(os.Getenv("STORE_TEST_OPTIONS")), &o)
	if err == nil {
		err = map[string]func(context.Context, Options) error{"rotate": rotateForEver, "hold": holdTheLock}[role](context.Background(), o)
	}
	fmt.Println(err)
}

func rotateForEver(ctx context.Context, o Options) error {
	for ; ; o.Key, o.NewKey = o.NewKey, o.Key {
		if _, err := Rotate(ctx, o); err != nil {
			return err
		}
		fmt.Println("ready")
	}
}

// holdTheLock commits when its input ends.
func holdTheLock(ctx context.Context, o Options) error {
	s, err := Open(ctx, o)
	if err != nil {
		return err
	}
	return s.Write(ctx, func(ctx context.Context) error {
		err := name(ctx, s, "paused")
		fmt.Println("ready")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return err
	})
}

// play starts a role and waits until it is ready.
func play(t *testing.T, role string, o Options) (*exec.Cmd, io.Closer, *bufio.Reader) {
	options, err := json.Marshal(o)
	must(t, err)
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), "STORE_TEST_ROLE="+role, "STORE_TEST_OPTIONS="+string(options))
	in, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	said := bufio.NewReader(out)
	if line, _ := said.ReadString('\n'); line != "ready\n" {
		t.Fatalf("%s said %q", role, line)
	}
	return cmd, in, said
}

func TestAKilledRotationLosesNothing(t *testing.T) {
	variable, postgres := empty(t, SQLite), empty(t, PostgreSQL)
	variable.Key, variable.NewKey, postgres.NewKey = newKey(), newKey(), newKey()
	for name, o := range map[string]Options{"key file": empty(t, SQLite), "variable": variable, "postgres": postgres} {
		t.Run(name, func(t *testing.T) {
			running, random := open(t, o), rand.New(rand.NewPCG(1, 1))
			sealed := running.SealBytes([]byte("the plan"))
			for range 12 {
				cmd, _, _ := play(t, "rotate", o)
				time.Sleep(time.Duration(random.IntN(40_000)) * time.Microsecond)
				must(t, cmd.Process.Kill())
				_ = cmd.Wait()
				s := open(t, o)
				_, err := s.UnsealBytes(sealed)
				must(t, err)
				must(t, s.Close())
			}
			must(t, running.Write(t.Context(), nothing))
		})
	}
}

func TestARotationRetiresTheOldKeyButNotItsBackups(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		s := open(t, o)
		backup, keyFile := backUp(t, s)
		must(t, s.Close())
		oldKey, err := os.ReadFile(keyFile)
		must(t, err)
		if o.Key != "" {
			if _, err := Rotate(t.Context(), o); fault.KindOf(err) != fault.Invalid {
				t.Errorf("without a new key: %v", err)
			}
			o.NewKey = newKey()
		}
		done, err := Rotate(t.Context(), o)
		if must(t, err); done.Old.Fingerprint != s.Key().Fingerprint || done.New.Fingerprint == done.Old.Fingerprint {
			t.Errorf("rotated %+v from %+v", done, s.Key())
		}
		if _, err := Open(t.Context(), Options{Home: o.Home, URL: o.URL, Key: string(oldKey)}); fault.KindOf(err) != fault.Denied {
			t.Errorf("the old key gave %v", err)
		}
		_, err = Restore(t.Context(), o, Source{Reader: bytes.NewReader(backup)})
		must(t, err)
	})
}

func TestAPausedReplicaLosesItsLockAndItsWrite(t *testing.T) {
	t.Parallel()
	o := empty(t, PostgreSQL)
	s := open(t, o)
	cmd, input, said := play(t, "hold", o)
	must(t, cmd.Process.Signal(syscall.SIGSTOP))
	must(t, s.Write(t.Context(), func(ctx context.Context) error { return name(ctx, s, "other") }))
	must(t, cmd.Process.Signal(syscall.SIGCONT))
	must(t, input.Close())
	outcome, _ := said.ReadString('\n')
	must(t, cmd.Wait())
	if got := names(t, s); len(got) != 1 || outcome == "<nil>\n" {
		t.Errorf("the store holds %q, and the paused write gave %s", got, outcome)
	}
}

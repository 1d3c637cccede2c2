// Package replica runs `abumi serve` as real processes and calls them, for benchmarks and tests.
package replica

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"

	"abumi/internal/adapter/wire"
)

// Machine is where abumi runs: an executable, a home of its own, and the database that all share.
type Machine struct {
	Executable, Home string
	Database, Key    string
	Env              []string
}

func (m Machine) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, m.Executable, args...)
	cmd.Dir = m.Home
	cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + m.Home, "ABUMI_HOME=" + m.Home, "ABUMI_DATABASE_URL=" + m.Database, "ABUMI_ENCRYPTION_KEY=" + m.Key,
	}, m.Env...)
	return cmd
}

// Run runs a command and returns what it printed.
func (m Machine) Run(ctx context.Context, args ...string) (string, error) {
	var talk bytes.Buffer
	cmd := m.command(ctx, args...)
	cmd.Stderr = &talk
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("abumi %s: %w: %s", strings.Join(args, " "), err, &talk)
	}
	return strings.TrimSpace(string(out)), nil
}

// Replica is a running server.
type Replica struct {
	URL     string
	Process *os.Process

	cmd     *exec.Cmd
	reading sync.WaitGroup
	trouble strings.Builder
}

// Serve starts a server on a free port of loopback, and returns once it is serving.
func (m Machine) Serve(ctx context.Context) (*Replica, error) {
	r := &Replica{cmd: m.command(ctx, "serve", "--addr", "127.0.0.1:0")}
	log, err := r.cmd.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := r.cmd.Start(); err != nil {
		return nil, err
	}
	r.Process = r.cmd.Process
	serving := make(chan string, 1)
	r.reading.Go(func() { r.read(log, serving) })
	if r.URL = <-serving; r.URL == "" {
		return nil, fmt.Errorf("the server did not start: %s", r.Kill())
	}
	return r, nil
}

func (r *Replica) read(log io.Reader, serving chan<- string) {
	const mostTrouble = 1 << 20
	defer close(serving)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		var entry struct{ Msg, URL string }
		switch line := lines.Bytes(); {
		case bytes.Contains(line, []byte(`"msg":"serving"`)) && json.Unmarshal(line, &entry) == nil:
			serving <- entry.URL
		case !bytes.Contains(line, []byte(`"level":"INFO"`)) && r.trouble.Len() < mostTrouble:
			fmt.Fprintf(&r.trouble, "%s\n", line)
		}
	}
}

// Kill ends the server at once, and returns the warnings and errors of its log.
func (r *Replica) Kill() (trouble string) {
	_ = r.Process.Kill()
	r.reading.Wait()
	_ = r.cmd.Wait()
	return r.trouble.String()
}

// Call is one request to the JSON API.
type Call struct {
	Key, Operation string
	Repeat         string // the idempotency key, if any
	Caller         wire.Caller
	In             map[string]any
}

// Refusal is an answer other than 200.
type Refusal struct {
	Status int
	Body   string
}

func (r Refusal) Error() string { return fmt.Sprint(r.Status, " ", r.Body) }

// Send makes a call, and decodes its answer into out unless that is nil.
func (r *Replica) Send(ctx context.Context, client *http.Client, call Call, out any) error {
	body, err := json.Marshal(call.In)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.URL+wire.Operations+call.Operation, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "X-Api-Key": {call.Key}, wire.CallerHeader: {call.Caller.String()}}
	if call.Repeat != "" {
		request.Header.Set(wire.RepeatHeader, call.Repeat)
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK && out == nil {
		_, err = io.Copy(io.Discard, response.Body)
		return err
	}
	if body, err = io.ReadAll(response.Body); err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return Refusal{response.StatusCode, strings.TrimSpace(string(body))}
	}
	return json.Unmarshal(body, out)
}

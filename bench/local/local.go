// Package local has the built-in teams work with a small model on a real llama.cpp server.
package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"abumi/bench/corpus"
	"abumi/internal/base/process"
)

// Command returns the suite.
func Command() *cobra.Command {
	var s suite
	cmd := &cobra.Command{
		Use:   "local",
		Short: "Have the built-in teams work with a small model on llama.cpp",
		Long: "Have the built-in teams work with a small model on llama.cpp, and report how far it gets. Where a run asks a person,\n" +
			"the suite lets it go on. It fails if a run does not come to its end.",
		Example: "  hf download HuggingFaceTB/SmolLM2-135M-Instruct --local-dir /tmp/smol\n  go run ./bench local --weights /tmp/smol",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return s.run(cmd.Context(), cmd.OutOrStdout()) },
	}
	s.packages = corpus.Flag(cmd)
	cmd.Flags().StringVar(&s.weights, "weights", "", "a GGUF `file`, or the folder of a SmolLM2 model")
	cmd.Flags().StringSliceVar(&s.teams, "teams", []string{"debate", "feature"}, "the teams to run")
	cmd.Flags().StringVar(&s.work, "keep", "", "a `folder` in which to keep the project, its store and the server's log")
	_ = cmd.MarkFlagRequired("weights") // it exists
	return cmd
}

type suite struct {
	packages      *corpus.Store
	weights, work string
	teams         []string
}

func (s suite) run(ctx context.Context, out io.Writer) (err error) {
	work, leave, err := corpus.Workplace(s.work)
	defer leave()
	if err != nil {
		return err
	}
	s.work = work
	abumi, err := corpus.Build(ctx, "abumi/cmd/abumi", s.work)
	if err != nil {
		return err
	}
	url, stop, err := s.serve(ctx)
	if err != nil {
		return err
	}
	defer stop()
	user := user{abumi: abumi, dir: filepath.Join(s.work, "shop"), env: []string{
		"ABUMI_HOME=" + filepath.Join(s.work, "home"), "ABUMI_LLM_URL=" + url + "/v1", "ABUMI_LLM_MODEL=local",
		"ABUMI_LLM_TIMEOUT=30m", "ABUMI_LLM_KEY=", "ABUMI_API_URL=", "ABUMI_DATABASE_URL=",
	}}
	if err := user.start(ctx); err != nil {
		return err
	}
	fmt.Fprintf(out, "### Team runs with %s on llama.cpp\n\n", filepath.Base(s.weights))
	fmt.Fprint(out, "| Team | End | Steps | Tokens read | Written | Tool calls | Files changed | Seconds | A person was asked |\n|---|---|--:|--:|--:|--:|--:|--:|---|\n")
	var failures []error
	for _, team := range s.teams {
		failures = append(failures, user.run(ctx, team, out))
	}
	return errors.Join(failures...)
}

// serve starts llama.cpp's server, the one on the PATH or else conda-forge's, and waits until it has loaded the model.
func (s suite) serve(ctx context.Context) (url string, stop func(), err error) {
	server, err := exec.LookPath("llama-server")
	if err != nil {
		env, err := s.packages.Path(ctx, corpus.Conda("llama.cpp", "9222=cpu*"))
		if err != nil {
			return "", nil, err
		}
		server = filepath.Join(env, "bin", "llama-server")
	}
	model, err := s.model(ctx, filepath.Join(filepath.Dir(server), "llama-quantize"))
	if err != nil {
		return "", nil, err
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	port := strconv.Itoa(free.Addr().(*net.TCPAddr).Port)
	log, err := os.Create(filepath.Join(s.work, "server.log"))
	if err = errors.Join(err, free.Close()); err != nil {
		return "", nil, err
	}
	defer log.Close()
	cmd := exec.Command(server, "--model", model, "--host", "127.0.0.1", "--port", port, "--ctx-size", "8192", "--parallel", "1",
		"--threads", "1", "--predict", "400", "--seed", "1", "--temp", "0.2", "--repeat-penalty", "1.15", "--offline")
	cmd.Stdout, cmd.Stderr = log, log
	group, err := process.Start(cmd)
	if err != nil {
		return "", nil, err
	}
	url = "http://127.0.0.1:" + port
	for range 240 {
		if reply, err := http.Get(url + "/health"); err == nil && reply.Body.Close() == nil && reply.StatusCode == http.StatusOK {
			return url, group.End, nil
		}
		time.Sleep(time.Second / 2)
	}
	group.End()
	return "", nil, errors.New("llama-server did not come up: give --keep, and read server.log")
}

func (s suite) model(ctx context.Context, quantize string) (string, error) {
	if info, err := os.Stat(s.weights); err != nil || !info.IsDir() {
		return s.weights, err
	}
	wide, narrow := filepath.Join(s.work, "bf16.gguf"), filepath.Join(s.work, "q8_0.gguf")
	defer os.Remove(wide)
	if err := convert(s.weights, wide); err != nil {
		return "", err
	}
	_, err := corpus.Run(ctx, "", nil, quantize, wide, narrow, "Q8_0")
	return narrow, err
}

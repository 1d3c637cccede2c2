// Package overhead measures what tracing and policy cost, and whether a trace finds delays that are known.
package overhead

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/spf13/cobra"

	"abumi/bench/agent"
	"abumi/bench/corpus"
	"abumi/bench/measure"
	"abumi/internal/core/policy"
	"abumi/internal/domain/oversight/settings"
	"abumi/internal/domain/project/projecttest"
)

const somePolicy = `confidential: {paths: [secrets/**]}
rules:
  no-force-push: {deny: {command: git push --force}}
  ask-before-migrations: {ask: {write: migrations/**}}
`

// variant is one way to run abumi, in a project and a home of its own.
type variant struct {
	agent.Agent
	name, settings, policy string
}

// Command returns the suite.
func Command() *cobra.Command {
	cmd := &cobra.Command{Use: "overhead", Short: "Measure what tracing and policy add to the hook and to an MCP call", Args: cobra.NoArgs}
	base := cmd.Flags().String("base", "", "an `EXECUTABLE` from before policy and traces, to compare with")
	runs := cmd.Flags().Int("runs", 301, "report the median of this many runs")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), cmd.OutOrStdout(), *base, *runs) }
	return cmd
}

func run(ctx context.Context, out io.Writer, base string, runs int) error {
	scratch, err := os.MkdirTemp("", "abumi-overhead")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	abumi, err := corpus.Build(ctx, "abumi/cmd/abumi", scratch)
	if err != nil {
		return err
	}
	now := agent.Agent{Abumi: abumi}
	variants := []*variant{
		{Agent: now, name: "tracing off", settings: "traces: {off: true}\n"},
		{Agent: now, name: "tracing on"},
		{Agent: now, name: "tracing on, with a policy file", policy: somePolicy},
	}
	if base != "" {
		variants = append(variants, &variant{Agent: agent.Agent{Abumi: base}, name: "the older executable"})
	}
	delayed := &variant{Agent: now}
	for i, v := range append([]*variant{delayed}, variants...) {
		if err := v.prepare(ctx, filepath.Join(scratch, fmt.Sprint(i))); err != nil {
			return err
		}
	}
	if err := timeHook(ctx, out, variants, runs); err != nil {
		return err
	}
	if err := timeCalls(ctx, out, variants, runs); err != nil {
		return err
	}
	return findDelays(ctx, out, delayed)
}

// prepare writes a small project. The less work there is, the more the overhead shows.
func (v *variant) prepare(ctx context.Context, dir string) error {
	v.Root, v.Home = filepath.Join(dir, "project"), filepath.Join(dir, "home")
	files := map[string]string{
		filepath.Join(v.Home, settings.File):        v.settings,
		filepath.Join(v.Root, policy.File):          v.policy,
		filepath.Join(v.Root, ".abumi/config.yaml"): "project: p_overhead\n",
		filepath.Join(v.Root, "secrets/terms.md"):   "The discount that was agreed with the largest customer is eleven per cent.\n",
	}
	for _, file := range txtar.Parse([]byte(projecttest.Shop)).Files {
		files[filepath.Join(v.Root, file.Name)] = string(file.Data)
	}
	for path, content := range files {
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if err == nil && content != "" {
			err = os.WriteFile(path, []byte(content), 0o600)
		}
		if err != nil {
			return err
		}
	}
	for _, args := range [][]string{{"init"}, {"add", "--all"}, {"commit", "--message", "Start"}} {
		if _, err := v.Git(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

func (v *variant) write(event string) measure.Case {
	input := agent.Input{"file_path": filepath.Join(v.Root, "service/orders.go"), "content": "package service\n\nimport _ \"example.com/shop/store\"\n"}
	return v.Event(v.name, event, "Write", input)
}

func timeHook(ctx context.Context, out io.Writer, variants []*variant, runs int) error {
	var cases []measure.Case
	for _, v := range variants {
		cases = append(cases, v.write("PreToolUse"))
		if _, err := agent.Ask(ctx, v.write("PreToolUse")); err != nil {
			return err
		}
	}
	results, err := measure.Run(ctx, runs, cases...)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "The hook before a write. Tracing and policy may add 1 ms.\n\n| | wall | CPU | wall over the first |\n|---|--:|--:|--:|\n")
	for _, r := range results {
		fmt.Fprintf(out, "| %s | %.2f ms | %.2f ms | %+.2f ms |\n", r.Name, r.Wall.Seconds()*1e3, r.CPU.Seconds()*1e3, (r.Wall-results[0].Wall).Seconds()*1e3)
	}
	return nil
}

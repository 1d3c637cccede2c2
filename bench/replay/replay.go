// Package replay plays a repository's last commits through the hook as an agent's
// edits, and sets each verdict against whole checks before and after.
package replay

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"abumi/bench/agent"
	"abumi/bench/corpus"
)

// Command returns the suite.
func Command() *cobra.Command {
	var repos []string
	var commits int
	var strict bool
	cmd := &cobra.Command{Use: "replay --repo FOLDER...", Short: "Replay real commits through the hook, and verify each verdict", Args: cobra.NoArgs}
	cmd.Flags().StringArrayVar(&repos, "repo", nil, "a clone with history, which is only read; may be repeated")
	cmd.Flags().IntVar(&commits, "commits", 200, "replay this many, by first parent")
	cmd.Flags().BoolVar(&strict, "strict", false, "add rules that real history breaks often, for more blocks to verify")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		more := ""
		if strict {
			more = strictRules
		}
		return run(cmd.Context(), cmd.OutOrStdout(), repos, commits, more)
	}
	cobra.CheckErr(cmd.MarkFlagRequired("repo"))
	return cmd
}

const strictRules = "  as-modelled:\n    declared: {within: '*'}\n  no-file-cycles:\n    acyclic: {files: 'path:**'}\n"

// tally counts the verdicts on one repository.
type tally struct {
	commits, edits, blocks, falseAlarms, misses int
}

func run(ctx context.Context, out io.Writer, repos []string, commits int, moreRules string) error {
	scratch, leave, err := corpus.Workplace("")
	if err != nil {
		return err
	}
	defer leave()
	abumi, err := corpus.Build(ctx, "abumi/cmd/abumi", scratch)
	if err != nil {
		return err
	}
	var table strings.Builder
	table.WriteString("| Repository | Rules | Commits | Edits | Blocks | False alarms | Misses |\n|---|--:|--:|--:|--:|--:|--:|\n")
	wrong := 0
	for i, repo := range repos {
		work := filepath.Join(scratch, fmt.Sprint(i))
		r := &replay{Agent: agent.Agent{Abumi: abumi, Root: filepath.Join(work, filepath.Base(repo)), Home: filepath.Join(work, "home")}, log: out}
		if err := r.play(ctx, repo, commits, moreRules); err != nil {
			return fmt.Errorf("%s: %w", repo, err)
		}
		fmt.Fprintf(&table, "| %s | %d | %d | %d | %d | %d | %d |\n", filepath.Base(repo), len(r.record.Rules), r.commits, r.edits, r.blocks, r.falseAlarms, r.misses)
		wrong += r.falseAlarms
	}
	if fmt.Fprint(out, "\n", table.String()); wrong > 0 {
		return fmt.Errorf("%d blocks were false alarms", wrong)
	}
	return nil
}

// play clones the repository as it was before its last commits, writes the record there, and replays them.
func (r *replay) play(ctx context.Context, repo string, commits int, moreRules string) error {
	if _, err := corpus.Run(ctx, "", nil, "git", "clone", "--quiet", "--shared", "--no-checkout", "--", repo, r.Root); err != nil {
		return err
	}
	log, err := r.Git(ctx, "log", "--first-parent", "--reverse", "--format=%H", fmt.Sprint("--max-count=", commits+1))
	if err != nil {
		return err
	}
	ids := strings.Fields(string(log))
	if _, err := r.Git(ctx, "checkout", "--quiet", "--detach", ids[0]); err != nil {
		return err
	}
	if err := r.Init(ctx, moreRules); err != nil {
		return err
	}
	if err := r.start(); err != nil {
		return err
	}
	for i, id := range ids[1:] {
		if err := r.commit(ctx, ids[i], id); err != nil {
			return fmt.Errorf("commit %.12s: %w", id, err)
		}
		r.commits++
	}
	return nil
}

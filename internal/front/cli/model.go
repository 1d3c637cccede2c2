package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"abumi/internal/adapter/embed"
	"abumi/internal/base/fault"
)

func modelCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "model",
		Short:   "Get and check the embedding model that finds by meaning",
		Example: "  abumi model pull",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return showModel(app) },
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "pull",
		Short: fmt.Sprintf("Download the embedding model (%d MB, once)", embed.DownloadSize/megabyte),
		Long: "Download " + embed.Model + " from the Hugging Face Hub and check it against its checksums.\n" +
			"It goes to ABUMI_MODEL_DIR, or else under ABUMI_HOME. The Hub's usual variables apply.",
		Example: "  abumi model pull\n  ABUMI_MODEL_DIR=/mnt/models abumi model pull",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := pullModel(cmd.Context(), app); err != nil {
				return err
			}
			return showModel(app)
		},
	}, &cobra.Command{
		Use:     "status",
		Short:   "Say whether recall finds by meaning, and with which model",
		Example: "  abumi model status --json",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return showModel(app) },
	})
	return cmd
}

const megabyte = 1_000_000

// pullModel gets the embedding model, with a progress bar if a person is watching.
func pullModel(ctx context.Context, app *App) error {
	home, err := app.Host.Home()
	if err != nil {
		return err
	}
	bar := progressBar{out: app.Stderr, animated: isTerminal(app.Stderr)}
	defer bar.end()
	return embed.Pull(ctx, home, app.Host.Getenv, bar.update)
}

type modelStatus struct {
	Ready   bool   `json:"ready"`
	Model   string `json:"model,omitempty"`
	Dir     string `json:"dir,omitempty"` // of the local model, unless an endpoint takes its place
	Problem string `json:"problem,omitempty"`
}

func (s modelStatus) Markdown() string {
	switch {
	case !s.Ready:
		return fmt.Sprintf("Recall finds by words alone: %s\nThe model's folder is %s", s.Problem, s.Dir)
	case s.Dir == "":
		return fmt.Sprintf("Recall finds by meaning with %s, at ABUMI_EMBED_URL.", s.Model)
	}
	return fmt.Sprintf("Recall finds by meaning with %s.\nThe model's folder is %s", s.Model, s.Dir)
}

// showModel fails only if a model is there and broken: to have none is a fair choice.
func showModel(app *App) error {
	home, err := app.Host.Home()
	if err != nil {
		return err
	}
	getenv := app.Host.Getenv
	var status modelStatus
	embedder, problem := embed.Open(home, getenv)
	if !embed.UsesEndpoint(getenv) {
		status.Dir, problem = embed.Dir(home, getenv), cmp.Or(problem, embed.Verify(home, getenv))
	} else if problem != nil {
		return problem
	}
	if problem == nil {
		status.Ready, status.Model = true, embedder.ID()
	} else {
		status.Problem = problem.Error()
	}
	return app.printOutcome(status, !status.Ready && fault.KindOf(problem) != fault.NotFound)
}

// progressBar announces a download once, and redraws its line on a terminal.
type progressBar struct {
	out      io.Writer
	animated bool
	line     string // as last drawn
}

func (b *progressBar) update(done, total int64) {
	const width = 30
	if b.line == "" {
		fmt.Fprintf(b.out, "Pulling %s (%d MB)\n", embed.Model, total/megabyte)
	}
	filled := strings.Repeat("=", int(done*width/total))
	line := fmt.Sprintf("[%-*s] %3d%%  %d of %d MB", width, filled, done*100/total, done/megabyte, total/megabyte)
	if b.animated && line != b.line {
		fmt.Fprint(b.out, "\r", line)
	}
	b.line = line
}

func (b *progressBar) end() {
	if b.animated && b.line != "" {
		fmt.Fprintln(b.out)
	}
}

package cli

import (
	"context"

	"github.com/spf13/cobra"

	"abumi/internal/domain/loop/traces"
	"abumi/internal/op"
)

func traceCommand(app *App) *cobra.Command {
	var (
		list op.ListTracesInput
		get  op.GetTraceInput
	)
	cmd := &cobra.Command{
		Use:     "trace [ID]",
		Aliases: []string{"traces"},
		Short:   "Show what happened in a session or a run, and where the time went",
		Long: "Show what happened in a session or a run as a tree, and which layer took the time.\n" +
			"ID is that of a session, a run or a trace. Without one, list the latest traces.",
		Example: "  abumi trace\n  abumi trace s_4c2e7hq3mzta --texts",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := uploadSpans(cmd.Context(), app); err != nil {
				return err
			}
			if len(args) == 0 || args[0] == "list" {
				return showAt(cmd.Context(), app, op.ListTraces, list, "traces")
			}
			get.ID = args[0]
			return showAt(cmd.Context(), app, op.GetTrace, get, "traces", get.ID)
		},
	}
	cmd.Flags().IntVar(&list.Limit, "limit", 0, "list `N` traces (default 20)")
	cmd.Flags().BoolVar(&get.Texts, "texts", false, "show each span's input and output; with --json, in full")
	cmd.AddCommand(traceExportCommand(app))
	return cmd
}

// uploadSpans lets a team server's traces show what this machine has just recorded. One who may only read still sees the rest.
func uploadSpans(ctx context.Context, app *App) error {
	p, err := app.Project()
	if err != nil {
		return err
	}
	if sent, err := traces.Upload(ctx, p); err != nil && sent.Server != "" {
		app.Say("abumi: this machine's latest spans are left out: %v", err)
	}
	return nil
}

func traceExportCommand(app *App) *cobra.Command {
	var background bool
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Send the spans that are waiting to the collector, or to the team server",
		Long: "Send the spans that are waiting to the team server, or without one to the collector that ABUMI_TRACE_EXPORT\n" +
			"(otlp or langfuse) turns on. abumi does so by itself in the background; this does it now, and says what went wrong.",
		Example: "  ABUMI_TRACE_EXPORT=otlp OTEL_EXPORTER_OTLP_ENDPOINT=http://localhost:4318 abumi trace export",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := app.Project()
			if err != nil {
				return err
			}
			sent, err := traces.Send(cmd.Context(), p, !background)
			if err != nil {
				return err
			}
			return app.Print(sent)
		},
	}
	cmd.Flags().BoolVar(&background, "background", false, "hold back the calls that may yet join a session, as abumi's own exports do")
	return cmd
}

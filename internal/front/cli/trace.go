package cli

import "github.com/spf13/cobra"

func traceCommand(*App) *cobra.Command { return &cobra.Command{Use: "trace", Hidden: true} }

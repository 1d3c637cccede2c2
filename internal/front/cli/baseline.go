package cli

import "github.com/spf13/cobra"

func baselineCommand(*App) *cobra.Command { return &cobra.Command{Use: "baseline"} }

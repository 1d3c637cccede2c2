package cli

import "github.com/spf13/cobra"

func graphCommand(*App) *cobra.Command { return &cobra.Command{Use: "graph"} }

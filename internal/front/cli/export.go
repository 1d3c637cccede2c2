package cli

import "github.com/spf13/cobra"

func exportCommand(*App) *cobra.Command { return &cobra.Command{Use: "export"} }

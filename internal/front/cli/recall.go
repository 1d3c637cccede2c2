package cli

import "github.com/spf13/cobra"

func recallCommand(*App) *cobra.Command { return &cobra.Command{Use: "recall"} }

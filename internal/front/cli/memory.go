package cli

import "github.com/spf13/cobra"

func memoryCommand(*App) *cobra.Command { return &cobra.Command{Use: "memory"} }

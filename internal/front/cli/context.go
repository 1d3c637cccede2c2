package cli

import "github.com/spf13/cobra"

func contextCommand(*App) *cobra.Command { return &cobra.Command{Use: "context"} }

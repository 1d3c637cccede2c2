package cli

import "github.com/spf13/cobra"

func driftCommand(*App) *cobra.Command { return &cobra.Command{Use: "drift"} }

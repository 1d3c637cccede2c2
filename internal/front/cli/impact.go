package cli

import "github.com/spf13/cobra"

func impactCommand(*App) *cobra.Command { return &cobra.Command{Use: "impact"} }

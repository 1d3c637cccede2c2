package cli

import "github.com/spf13/cobra"

func demoCommand(*App) *cobra.Command { return &cobra.Command{Use: "demo"} }

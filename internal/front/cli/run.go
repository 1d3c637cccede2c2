package cli

import "github.com/spf13/cobra"

func runCommand(*App) *cobra.Command { return &cobra.Command{Use: "run", Hidden: true} }

package cli

import "github.com/spf13/cobra"

func planCommand(*App) *cobra.Command { return &cobra.Command{Use: "plan"} }

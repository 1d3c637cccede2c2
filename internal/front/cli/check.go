package cli

import "github.com/spf13/cobra"

func checkCommand(*App) *cobra.Command { return &cobra.Command{Use: "check"} }

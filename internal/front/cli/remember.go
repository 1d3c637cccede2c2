package cli

import "github.com/spf13/cobra"

func rememberCommand(*App) *cobra.Command { return &cobra.Command{Use: "remember"} }

package cli

import "github.com/spf13/cobra"

func sessionCommand(*App) *cobra.Command { return &cobra.Command{Use: "session"} }

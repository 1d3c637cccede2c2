package cli

import "github.com/spf13/cobra"

func changeCommand(*App) *cobra.Command { return &cobra.Command{Use: "change"} }

package cli

import "github.com/spf13/cobra"

func whyCommand(*App) *cobra.Command { return &cobra.Command{Use: "why"} }

package cli

import "github.com/spf13/cobra"

func teamCommand(*App) *cobra.Command { return &cobra.Command{Use: "team", Hidden: true} }

package cli

import "github.com/spf13/cobra"

func restoreCommand(*App) *cobra.Command { return &cobra.Command{Use: "restore", Hidden: true} }

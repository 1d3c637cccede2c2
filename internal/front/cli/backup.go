package cli

import "github.com/spf13/cobra"

func backupCommand(*App) *cobra.Command { return &cobra.Command{Use: "backup", Hidden: true} }

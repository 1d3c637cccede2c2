package cli

import "github.com/spf13/cobra"

func projectCommand(*App) *cobra.Command { return &cobra.Command{Use: "project", Hidden: true} }

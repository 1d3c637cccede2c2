package cli

import "github.com/spf13/cobra"

func runsCommand(*App) *cobra.Command { return &cobra.Command{Use: "runs", Hidden: true} }

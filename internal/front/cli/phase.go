package cli

import "github.com/spf13/cobra"

func phaseCommand(*App) *cobra.Command { return &cobra.Command{Use: "phase", Hidden: true} }

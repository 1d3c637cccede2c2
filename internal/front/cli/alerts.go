package cli

import "github.com/spf13/cobra"

func alertsCommand(*App) *cobra.Command { return &cobra.Command{Use: "alerts"} }

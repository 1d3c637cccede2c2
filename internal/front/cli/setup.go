package cli

import "github.com/spf13/cobra"

func setupCommand(*App) *cobra.Command { return &cobra.Command{Use: "setup"} }

package cli

import "github.com/spf13/cobra"

func modelCommand(*App) *cobra.Command { return &cobra.Command{Use: "model"} }

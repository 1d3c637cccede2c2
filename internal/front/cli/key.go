package cli

import "github.com/spf13/cobra"

func keyCommand(*App) *cobra.Command { return &cobra.Command{Use: "key", Hidden: true} }

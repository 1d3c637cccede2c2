package cli

import "github.com/spf13/cobra"

func storeCommand(*App) *cobra.Command { return &cobra.Command{Use: "store", Hidden: true} }

package cli

import "github.com/spf13/cobra"

func vaultCommand(*App) *cobra.Command { return &cobra.Command{Use: "vault"} }

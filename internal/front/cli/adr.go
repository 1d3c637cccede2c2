package cli

import "github.com/spf13/cobra"

func adrCommand(*App) *cobra.Command { return &cobra.Command{Use: "adr"} }

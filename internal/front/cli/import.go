package cli

import "github.com/spf13/cobra"

func importCommand(*App) *cobra.Command { return &cobra.Command{Use: "import"} }

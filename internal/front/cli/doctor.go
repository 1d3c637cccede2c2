package cli

import "github.com/spf13/cobra"

func doctorCommand(*App) *cobra.Command { return &cobra.Command{Use: "doctor"} }

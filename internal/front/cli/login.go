package cli

import "github.com/spf13/cobra"

func loginCommand(*App) *cobra.Command { return &cobra.Command{Use: "login", Hidden: true} }

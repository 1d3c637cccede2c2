package cli

import "github.com/spf13/cobra"

func logoutCommand(*App) *cobra.Command { return &cobra.Command{Use: "logout", Hidden: true} }

package cli

import "github.com/spf13/cobra"

func serveCommand(*App) *cobra.Command { return &cobra.Command{Use: "serve", Hidden: true} }

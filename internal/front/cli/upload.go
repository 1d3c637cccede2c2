package cli

import "github.com/spf13/cobra"

func uploadCommand(*App) *cobra.Command { return &cobra.Command{Use: "upload", Hidden: true} }

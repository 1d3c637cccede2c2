package cli

import "github.com/spf13/cobra"

func auditCommand(*App) *cobra.Command { return &cobra.Command{Use: "audit", Hidden: true} }

package cli

import "github.com/spf13/cobra"

func policyCommand(*App) *cobra.Command { return &cobra.Command{Use: "policy", Hidden: true} }

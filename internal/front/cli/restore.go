package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
)

func restoreCommand(app *App) *cobra.Command {
	var from store.Source
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Fill the store from a backup of either database",
		Long: "Restore FILE, or with - standard input, into the store in ABUMI_DATABASE_URL, or else into this machine's.\n" +
			"It is all or nothing, and the store keeps its own key. Stop whatever uses the store first.",
		Example: "  abumi restore abumi.backup\n  ABUMI_DATABASE_URL=postgres://abumi@db/abumi abumi restore abumi.backup --key-file laptop.key",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			app.Host.Admin = true
			options, err := app.Host.StoreOptions()
			if err != nil {
				return err
			}
			from.Reader, from.KeyFile = app.Stdin, app.besideDir(from.KeyFile)
			if args[0] != "-" {
				file, err := os.Open(app.besideDir(args[0]))
				if err != nil {
					return fault.NotFound.Errorf("%w: give a file that `abumi backup` wrote", err)
				}
				defer file.Close()
				from.Reader = file
			}
			done := app.working("Restoring")
			copied, err := store.Restore(cmd.Context(), options, from)
			done()
			if err != nil {
				return err
			}
			return app.Print(restored{copied})
		},
	}
	cmd.Flags().StringVar(&from.KeyFile, "key-file", "", "read the backup's key from `FILE`, if it is not the store's")
	cmd.Flags().BoolVar(&from.Replace, "force", false, "erase what the store holds")
	return cmd
}

type restored struct{ store.Copied }

func (r restored) Markdown() string {
	return fmt.Sprintf("Restored the backup of %s into %s: %s.\nThe store's key is in %s (fingerprint %s).",
		r.TakenAt.Format(time.DateTime+" MST"), r.Store, holdings(r.Rows), r.Key.Source, r.Key.Fingerprint)
}

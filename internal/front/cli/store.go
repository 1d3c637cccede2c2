package cli

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/server/upkeep"
)

func storeCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{Use: "store", Short: "See the store, prune it, and change its key", Example: "  abumi store status"}
	cmd.AddCommand(storeStatusCommand(app), storePruneCommand(app), rotateKeyCommand(app))
	return cmd
}

// existingOptions names the store to look after. Where there is none, a variable is missing, and making one would hide that.
func (a *App) existingOptions() (store.Options, error) {
	a.Host.Admin = true
	options, err := a.Host.StoreOptions()
	if err == nil && options.URL == "" && !store.ExistsIn(options.Home) {
		err = fault.NotFound.Errorf("there is no store in %s yet: for another, set ABUMI_HOME or ABUMI_DATABASE_URL", options.Home)
	}
	return options, err
}

func (a *App) existingStore(ctx context.Context) (*store.Store, error) {
	if _, err := a.existingOptions(); err != nil {
		return nil, err
	}
	return a.Host.Store(ctx)
}

// holdings words the rows that people care about.
func holdings(rows map[string]int64) string {
	var all int64
	for _, n := range rows {
		all += n
	}
	return fmt.Sprintf("%s, %s and %s, in %s", text.Count(int(rows["memories"]), "memory"), text.Count(int(rows["sessions"]), "session"),
		text.Count(int(rows["alerts"]), "alert"), text.Count(int(all), "row"))
}

func keeping(r upkeep.Retention) string {
	return fmt.Sprintf("Ended sessions are kept for %s, alerts for %s, runs that are over for %s, and memory for ever.", r[upkeep.Sessions], r[upkeep.Alerts], r[upkeep.Runs])
}

func storeStatusCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Show where the store is, what it holds and which key opens it", Example: "  abumi store status --json", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			db, err := app.existingStore(cmd.Context())
			if err != nil {
				return err
			}
			var result storeStatus
			if result.Status, err = db.Status(cmd.Context()); err != nil {
				return err
			}
			if result.Retention, err = upkeep.Settings(cmd.Context(), db); err != nil {
				return err
			}
			return app.Print(result)
		},
	}
}

type storeStatus struct {
	store.Status
	Retention upkeep.Retention `json:"keepDays"`
}

func (s storeStatus) Markdown() string {
	return fmt.Sprintf("Store %s (%s) holds %s.\nIts key is in %s (fingerprint %s).\n%s",
		s.Store, humanize.Bytes(uint64(s.Bytes)), holdings(s.Rows), s.Key.Source, s.Key.Fingerprint, keeping(s.Retention))
}

func storePruneCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "prune",
		Short:   "Set how long ended sessions, alerts and runs are kept, and drop the older ones",
		Long:    "The flags are remembered in the store, which then prunes itself. Memory never expires, and nor does a run with work that is not merged.",
		Example: "  abumi store prune --keep-sessions 90d --keep-alerts 400d\n  abumi store prune --keep-alerts forever",
		PreRunE: app.personsOnly,
		Args:    cobra.NoArgs,
	}
	changes := upkeep.Retention{}
	for _, kind := range []upkeep.Kind{upkeep.Sessions, upkeep.Alerts, upkeep.Runs} {
		cmd.Flags().Func("keep-"+string(kind), "from now on keep "+string(kind)+" for `DAYS`, such as 90d, or forever", func(value string) (err error) {
			changes[kind], err = upkeep.ParseDays(value)
			return err
		})
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		db, err := app.existingStore(cmd.Context())
		if err != nil {
			return err
		}
		if err := upkeep.Set(cmd.Context(), db, changes); err != nil {
			return err
		}
		var result pruned
		if result.Dropped, err = upkeep.Prune(cmd.Context(), db, app.Host.Now()); err != nil {
			return err
		}
		if result.Retention, err = upkeep.Settings(cmd.Context(), db); err != nil {
			return err
		}
		return app.Print(result)
	}
	return cmd
}

type pruned struct {
	Dropped   upkeep.Pruned    `json:"dropped"`
	Retention upkeep.Retention `json:"keepDays"`
}

func (p pruned) Markdown() string {
	return fmt.Sprintf("Dropped %s, %s and %s.\n%s", text.Count(int(p.Dropped[upkeep.Sessions]), "session"),
		text.Count(int(p.Dropped[upkeep.Alerts]), "alert"), text.Count(int(p.Dropped[upkeep.Runs]), "run"), keeping(p.Retention))
}

func rotateKeyCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:   "rotate-key",
		Short: "Put the store under a new encryption key",
		Long: "A key file is replaced with a new one. For a key in ABUMI_ENCRYPTION_KEY, give the new one in ABUMI_NEW_ENCRYPTION_KEY.\n" +
			"Whatever has the store open goes on working. If this is interrupted, run it again.",
		Example: "  abumi store rotate-key\n  ABUMI_NEW_ENCRYPTION_KEY=$(cat new.key) abumi store rotate-key",
		PreRunE: app.personsOnly,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options, err := app.existingOptions()
			if err != nil {
				return err
			}
			done, err := store.Rotate(cmd.Context(), options)
			if err != nil {
				return err
			}
			return app.Print(rotated{done, options.Key != ""})
		},
	}
}

type rotated struct {
	store.Rotation
	byVariable bool
}

func (r rotated) Markdown() string {
	words := fmt.Sprintf("Store %s is under the key in %s (fingerprint %s). Keep a copy of it.", r.Store, r.New.Source, r.New.Fingerprint)
	if r.byVariable {
		words += "\nNow put that key in ABUMI_ENCRYPTION_KEY wherever the store is opened."
	}
	if r.Old.Source != "" {
		words += fmt.Sprintf("\nEarlier backups still need the old key, which is in %s (fingerprint %s).", r.Old.Source, r.Old.Fingerprint)
	}
	return words
}

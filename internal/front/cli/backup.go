package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/wholefile"
)

func backupCommand(app *App) *cobra.Command {
	return &cobra.Command{
		Use:   "backup [FILE]",
		Short: "Write an encrypted copy of the store, even while it is in use",
		Long: "Write all projects' memory, sessions, changes, alerts and access to FILE, or with - to standard output.\n" +
			"The store is the one in ABUMI_DATABASE_URL, or else this machine's. To restore the backup you need its key.",
		Example: "  abumi backup abumi.backup\n  abumi backup - > abumi.backup   # or into a pipe",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			db, err := app.existingStore(cmd.Context())
			if err != nil {
				return err
			}
			result := backedUp{File: append(args, app.Host.Now().UTC().Format("abumi-20060102-150405.backup"))[0]}
			if result.File == "-" {
				return app.streamBackup(cmd.Context(), db)
			}
			result.File = app.besideDir(result.File)
			if err := checkReplaceable(result.File); err != nil {
				return err
			}
			err = writeWhole(result.File, func(out io.Writer) (err error) {
				result.Copied, err = db.Backup(cmd.Context(), out, app.Host.Now())
				return err
			})
			if err != nil {
				return fmt.Errorf("write %s: %w", result.File, err)
			}
			return app.Print(result)
		},
	}
}

func (a *App) streamBackup(ctx context.Context, db *store.Store) error {
	if isTerminal(a.Stdout) || a.JSON {
		return fault.Invalid.Errorf("with - the backup itself goes to standard output: send that to a file or a pipe, without --json")
	}
	copied, err := db.Backup(ctx, a.Stdout, a.Host.Now())
	if err == nil {
		a.Say("%s", backedUp{"standard output", copied}.Markdown())
	}
	return err
}

// besideDir places a path that the user typed in the folder that the command runs in.
func (a *App) besideDir(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(a.Dir, path)
}

// checkReplaceable lets a backup take the place of an earlier one or an empty file, and of nothing else.
func checkReplaceable(path string) error {
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fault.Invalid.Errorf("%w: make that folder, or name another file", err)
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && (info.Size() == 0 || isBackup(path)) {
		return nil
	}
	return fault.Invalid.Errorf("%s is in the way and is not a backup: name another file, or - for standard output", path)
}

func isBackup(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(store.BackupMagic))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == store.BackupMagic
}

// writeWhole puts the file in place only once write has succeeded.
func writeWhole(path string, write func(io.Writer) error) error {
	from, to := io.Pipe()
	written := make(chan struct{})
	go func() {
		defer close(written)
		to.CloseWithError(write(to))
	}()
	err := wholefile.Write(path, from, 0o600)
	from.CloseWithError(err)
	<-written
	return err
}

type backedUp struct {
	File string `json:"file"`
	store.Copied
}

func (b backedUp) Markdown() string {
	return fmt.Sprintf("Backed up %s to %s: %s.\nTo restore it you need the key in %s (fingerprint %s). Keep a copy of that key, apart from the backup.",
		b.Store, b.File, holdings(b.Rows), b.Key.Source, b.Key.Fingerprint)
}

func restoreCommand(app *App) *cobra.Command {
	var from store.Source
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Fill the store from a backup of either database",
		Long: "Restore FILE, or with - standard input, into the store in ABUMI_DATABASE_URL, or else into this machine's.\n" +
			"It is all or nothing, and the store keeps its own key. Stop whatever uses the store first.",
		Example: "  abumi restore abumi.backup\n  ABUMI_DATABASE_URL=postgres://abumi@db/abumi abumi restore abumi.backup --key-file laptop.key",
		PreRunE: app.personsOnly,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			app.Host.Admin = true
			options, err := app.Host.StoreOptions()
			if err != nil {
				return err
			}
			from.Reader, from.KeyFile = app.Stdin, app.besideDir(from.KeyFile)
			if args[0] == "-" && isTerminal(app.Stdin) {
				return fault.Invalid.Errorf("with - the backup comes from standard input: send it there with < or a pipe")
			} else if args[0] != "-" {
				file, err := os.Open(app.besideDir(args[0]))
				if err != nil {
					return fault.NotFound.Errorf("%w: give a file that `abumi backup` wrote", err)
				}
				defer file.Close()
				from.Reader = file
			}
			copied, err := store.Restore(cmd.Context(), options, from)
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

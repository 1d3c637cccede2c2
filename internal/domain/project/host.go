// Package project opens a worktree for one piece of work: its files, record,
// import graph and share of the store, each read only when it is asked for.
package project

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
)

// Host is what outlives one piece of work: the user's environment, the clock and the open store.
// Set the exported fields before first use. It is safe for concurrent use.
type Host struct {
	Getenv func(string) string
	Now    func() time.Time
	Hurry  time.Duration // see [store.Options]
	// Admin is set by the server and by the commands that look after its data. They alone
	// heed ABUMI_DATABASE_URL: some clients pass a variable to hooks and hide it from MCP
	// servers, which would give one agent two stores, and past the server no key is checked.
	Admin bool

	mu    sync.Mutex
	store *store.Store
	kept  sync.Map
}

// Home returns the folder of the store, the caches and the models.
func (h *Host) Home() (string, error) {
	if home := h.Getenv("ABUMI_HOME"); home != "" {
		return filepath.Abs(home)
	}
	// XDG_DATA_HOME is not read: some clients hide it from MCP servers and not from
	// hooks, which would give one agent two stores.
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fault.Invalid.Errorf("find a folder for abumi's data: %w: set ABUMI_HOME", err)
	}
	return filepath.Join(user, ".local", "share", "abumi"), nil
}

// Store opens the store on first use. After a failure the next call tries again.
func (h *Host) Store(ctx context.Context) (*store.Store, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.store != nil {
		return h.store, nil
	}
	options, err := h.StoreOptions()
	if err != nil {
		return nil, err
	}
	h.store, err = store.Open(ctx, options)
	return h.store, err
}

// StoreOptions says which store is the host's, and where its key is.
func (h *Host) StoreOptions() (store.Options, error) {
	home, err := h.Home()
	options := store.Options{Home: home, Key: h.Getenv("ABUMI_ENCRYPTION_KEY"), NewKey: h.Getenv("ABUMI_NEW_ENCRYPTION_KEY"), Hurry: h.Hurry}
	switch url := strings.TrimSpace(h.Getenv("ABUMI_DATABASE_URL")); {
	case url != "" && h.Admin:
		options.URL = url
	case url != "" && !store.NeedsGivenKey(home):
		options.Key, options.NewKey = "", "" // they are the keys of that database
	}
	return options, err
}

// StoreIsOpen reports whether anything has used the store.
func (h *Host) StoreIsOpen() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.store != nil
}

// Keep returns the value that the host keeps under key, such as an index that
// is too dear to build for every call, and makes it on first use. Give key a
// type of your own. A value that is an [io.Closer] is closed with the host.
func Keep[T any](h *Host, key any, create func() T) T {
	once, _ := h.kept.LoadOrStore(key, sync.OnceValue(func() any { return create() }))
	return once.(func() any)().(T)
}

// Close ends the work of what the host keeps, and then closes the store.
func (h *Host) Close() error {
	var errs []error
	for _, once := range h.kept.Range {
		if closer, ok := once.(func() any)().(io.Closer); ok {
			errs = append(errs, closer.Close())
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.store != nil {
		errs = append(errs, h.store.Close())
	}
	return errors.Join(errs...)
}

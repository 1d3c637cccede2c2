// Package durable runs pieces of work as DBOS workflows, so that a piece that is
// run again, by any process, gets the results that it has had already. All that DBOS stores is sealed.
//
// DBOS would hand an interrupted workflow to whichever process next polls its queue, but
// a piece of work must go on in the process that has claimed it, with its worktree and its
// terminal. So each attempt is a workflow of its own, whose input is the journal of the one before.
package durable

import (
	"context"
	"fmt"
	"log/slog"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
	_ "github.com/dbos-inc/dbos-transact-golang/dbos/driver/sqlite" // DBOS on SQLite

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
)

// version is pinned, since DBOS's default is a hash of the executable.
const version = "1"

// Engine is DBOS, launched. It is safe for concurrent use.
type Engine struct {
	dbos     dbos.Context
	sealer   *store.Store
	executor string
	waiting  sync.Map // a workflow's id, to the func(dbos.Context) that it is to run
}

// Open launches DBOS beside a store: in a schema of its own on PostgreSQL, and in a file of its own on SQLite.
func Open(ctx context.Context, db *store.Store) (*Engine, error) {
	e := &Engine{sealer: db, executor: store.NewID("e")}
	config := dbos.Config{
		AppName: "abumi", ApplicationVersion: version, ExecutorID: e.executor,
		DatabaseURL: address(db), DatabaseSchema: "abumi_dbos", Logger: slog.New(slog.DiscardHandler),
	}
	// Processes that migrate an empty database together fail.
	err := db.Exclusively(ctx, "durable", func() (err error) {
		e.dbos, err = dbos.NewContext(context.Background(), config)
		return err
	})
	if err == nil {
		dbos.RegisterWorkflow(e.dbos, e.workflow, dbos.WithWorkflowName("move"))
		err = dbos.Launch(e.dbos)
	}
	if err != nil {
		return nil, fault.Unavailable.Errorf("start the engine of team runs beside %s: %w", db.Where(), err)
	}
	return e, nil
}

func address(db *store.Store) string {
	dialect, where := db.Address()
	if dialect != store.SQLite {
		return where
	}
	file := url.URL{Path: "/" + strings.TrimPrefix(filepath.ToSlash(where), "/") + "-journals"}
	return "sqlite:file:" + file.EscapedPath()
}

// Close stops DBOS. Every Run must have returned.
func (e *Engine) Close() error { return dbos.Shutdown(e.dbos, 5*time.Second) }

// Run has work done under a key, with the journal that earlier attempts have left, and returns its error.
// The caller sees to it that one attempt runs at a time. The key is stored in the clear.
func (e *Engine) Run(key string, work func(*Journal) error) error {
	past, attempt, err := e.history(key)
	if err != nil {
		return failed(err)
	}
	input, err := e.sealer.Seal(past)
	if err != nil {
		return err
	}
	id := fmt.Sprintf("%s/%06d/%s", key, attempt, e.executor)
	var outcome error // which DBOS would store in the clear, and without its type
	e.waiting.Store(id, func(workflow dbos.Context) { outcome = work(&Journal{engine: e, workflow: workflow, past: past}) })
	defer e.waiting.Delete(id)
	handle, err := dbos.RunWorkflow(e.dbos, e.workflow, input, dbos.WithWorkflowID(id))
	if err == nil {
		_, err = handle.GetResult()
	}
	if err != nil {
		return failed(err)
	}
	return outcome
}

func (e *Engine) workflow(ctx dbos.Context, _ []byte) (ran bool, err error) {
	id, err := dbos.GetWorkflowID(ctx)
	work, ran := e.waiting.LoadAndDelete(id)
	if ran {
		work.(func(dbos.Context))(ctx)
	}
	return ran, err
}

// Forget deletes the journals of all keys that are prefix, or start with it and a slash.
func (e *Engine) Forget(prefix string) error {
	ids, err := e.attempts(prefix)
	if len(ids) > 0 {
		err = dbos.DeleteWorkflows(e.dbos, ids)
	}
	return failed(err)
}

func (e *Engine) attempts(prefix string) ([]string, error) {
	return e.workflows(dbos.WithFilterWorkflowIDPrefix(prefix + "/"))
}

// workflows returns ids, in order.
func (e *Engine) workflows(filters ...dbos.ListWorkflowsOption) ([]string, error) {
	found, err := dbos.ListWorkflows(e.dbos, append(filters, dbos.WithFilterLoadInput(false), dbos.WithFilterLoadOutput(false))...)
	ids := make([]string, len(found))
	for i := range found {
		ids[i] = found[i].ID
	}
	slices.Sort(ids)
	return ids, err
}

func failed(err error) error {
	if err == nil {
		return nil
	}
	return fault.Unavailable.Errorf("the journal of team runs: %w", err)
}

// Prefixes returns, once each, what the keys that have a journal start with, up to their first slash.
func (e *Engine) Prefixes() ([]string, error) {
	ids, err := e.workflows()
	for i := range ids {
		ids[i], _, _ = strings.Cut(ids[i], "/")
	}
	return slices.Compact(ids), failed(err)
}

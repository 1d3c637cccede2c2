// Package projecttest makes real projects for tests: a git repository, a store and a clock that the test moves.
package projecttest

import (
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"abumi/internal/adapter/git"
	"abumi/internal/adapter/store"
	"abumi/internal/adapter/store/storetest"
	"abumi/internal/domain/project"
)

// Shop is a small Go project with a record, as a txtar archive.
const Shop = `
-- go.mod --
module example.com/shop
-- api/main.go --
package main

import _ "example.com/shop/api/handlers"
-- api/handlers/users.go --
package handlers

import _ "example.com/shop/service"
-- service/users.go --
package service

import _ "example.com/shop/store"
-- store/users.go --
package store

import _ "database/sql"
-- docs/adr/0007-storage-goes-through-the-service.md --
# 7. All storage goes through the service layer

## Status

Accepted

## Decision

Handlers call the service, and only the service calls the store.
-- .abumi/model.yaml --
elements:
  shop:
    kind: system
    elements:
      gateway:
        kind: container
        name: ApiGateway
        description: Handles all public traffic
        owners: ["@shop/platform"]
        code: [api/**]
        elements:
          handlers:
            kind: component
            code: [api/handlers/**]
            uses: [shop.service]
      service: {kind: container, description: Business rules for users and orders, code: [service/**], uses: [shop.store]}
      store: {kind: container, description: Database access, code: [store/**]}
-- .abumi/rules.yaml --
rules:
  no-db-from-handlers:
    adr: ADR-7
    fix: Call the service layer.
    forbid: {from: shop.gateway.handlers, to: [shop.store, "package:database/sql"]}
`

// Fixture is a repository on the branch main with its own ABUMI_HOME.
type Fixture struct {
	Host *project.Host
	Root string
	Env  map[string]string // what the host sees of the environment

	t       testing.TB
	elapsed atomic.Int64
}

// New makes a repository whose first commit holds the files of a txtar archive.
// Its store is on SQLite, unless the tests run with ABUMI_TEST_DATABASE=postgres.
func New(t testing.TB, archive string) *Fixture {
	t.Helper()
	return NewOn(t, store.Dialect(os.Getenv("ABUMI_TEST_DATABASE")), archive)
}

// OnBoth runs a test once on each database.
func OnBoth(t *testing.T, archive string, test func(*testing.T, *Fixture)) {
	t.Helper()
	for _, database := range []store.Dialect{store.SQLite, store.PostgreSQL} {
		t.Run(string(database), func(t *testing.T) { test(t, NewOn(t, database, archive)) })
	}
}

// NewOn is [New] with the store on a given database.
func NewOn(t testing.TB, database store.Dialect, archive string) *Fixture {
	t.Helper()
	f := &Fixture{t: t, Root: project.RealPath(t.TempDir()), Env: map[string]string{"ABUMI_HOME": t.TempDir()}}
	if database == store.PostgreSQL {
		f.Env["ABUMI_DATABASE_URL"], f.Env["ABUMI_ENCRYPTION_KEY"] = storetest.URL(t), storetest.Key
	}
	f.Host = f.NewHost()
	f.Git("init", "--quiet", "--initial-branch=main")
	f.Write(archive)
	f.Commit("Start")
	return f
}

// NewHost returns another host on the same store and clock, as a second process would have.
func (f *Fixture) NewHost() *project.Host {
	start := time.Date(2027, time.March, 1, 9, 0, 0, 0, time.UTC)
	host := &project.Host{
		Getenv: func(name string) string { return f.Env[name] },
		Now:    func() time.Time { return start.Add(time.Duration(f.elapsed.Load())) },
		Admin:  f.Env["ABUMI_DATABASE_URL"] != "",
	}
	f.t.Cleanup(func() { f.check(host.Close()) })
	return host
}

// Open returns the project as it is now.
func (f *Fixture) Open() *project.Project {
	f.t.Helper()
	p, err := f.Host.Open(f.Root)
	f.check(err)
	return p
}

// Advance moves the clock.
func (f *Fixture) Advance(d time.Duration) { f.elapsed.Add(int64(d)) }

// Write puts the files of a txtar archive in the work tree.
func (f *Fixture) Write(archive string) {
	f.t.Helper()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		path := filepath.Join(f.Root, file.Name)
		f.check(os.MkdirAll(filepath.Dir(path), 0o755))
		f.check(os.WriteFile(path, file.Data, 0o644))
	}
}

// Commit commits all that is in the work tree.
func (f *Fixture) Commit(subject string) {
	f.t.Helper()
	f.Git("add", "--all")
	f.Git("commit", "--quiet", "--allow-empty", "--message", subject)
}

// Git runs git in the work tree and returns its output.
func (f *Fixture) Git(args ...string) string {
	f.t.Helper()
	settings := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false", "-c", "maintenance.auto=false"}
	out, err := (&git.Repo{Root: f.Root}).Run(f.t.Context(), append(settings, args...)...)
	f.check(err)
	return out
}

func (f *Fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

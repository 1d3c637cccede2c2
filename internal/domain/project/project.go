package project

import (
	"context"
	"path/filepath"
	"strings"
	"sync"

	"abumi/internal/adapter/git"
	"abumi/internal/adapter/store"
	"abumi/internal/base/diag"
	"abumi/internal/base/digest"
	"abumi/internal/base/fault"
	"abumi/internal/core/graph"
	"abumi/internal/core/record"
	"abumi/internal/core/record/compiled"
	"abumi/internal/core/tree"
)

// Project is one worktree at one moment: it remembers what it has read, so open
// it again to see later changes. It is safe for concurrent use.
type Project struct {
	*Host
	Root string    // absolute, with no symbolic link in it
	Dir  string    // the folder that it was opened from, likewise
	Git  *git.Repo // nil outside a repository
	Tree tree.Tree // all its files; the record's tree leaves out those that the settings exclude

	Guest   *Guest   // nil unless a server opened it for a request
	Serving *Serving // nil unless a server opened it

	record   func() (*record.Record, error)
	settings func() (settings, error)
	scanner  func() *graph.Scanner

	graph *lazy[*graph.Graph]
	store *lazy[store.Project]
}

// settings can be had even while the rest of the record is broken.
type settings struct {
	config record.Config
	tree   tree.Tree
}

func newProject(h *Host, root, dir string, repo *git.Repo) *Project {
	p := &Project{Host: h, Root: root, Dir: dir, Git: repo, graph: new(lazy[*graph.Graph]), store: new(lazy[store.Project])}
	p.Tree = tree.DiskDecodedBy(root, compiled.In(p.CacheDir()))
	p.record = sync.OnceValues(func() (*record.Record, error) { return record.Load(p.Tree) })
	p.settings = sync.OnceValues(func() (settings, error) {
		var mistakes diag.List
		config, narrowed := record.LoadConfig(p.Tree, &mistakes)
		return settings{config, narrowed}, mistakes.Err()
	})
	p.scanner = sync.OnceValue(func() *graph.Scanner {
		s, _ := p.settings() // whoever needs the record hears of its mistakes
		return graph.NewScanner(s.tree, p.CacheDir())
	})
	return p
}

// Reopen returns the project as it is now.
func (p *Project) Reopen() *Project {
	now := newProject(p.Host, p.Root, p.Dir, p.Git)
	now.Guest, now.Serving = p.Guest, p.Serving
	return now
}

// Prefix returns what git's paths have before the project's own, such as "services/api/".
// It is "" at the top of a repository, and outside one.
func (p *Project) Prefix() string {
	if p.Git == nil {
		return ""
	}
	return strings.TrimPrefix(filepath.ToSlash(p.Root[len(p.Git.Root):])+"/", "/")
}

// HasRecord reports whether the project has a record.
func (p *Project) HasRecord() bool { return record.Exists(p.Tree) }

// Record returns the record, which is empty if the project has none.
func (p *Project) Record() (*record.Record, error) { return p.record() }

// RequireRecord is [Project.Record] for work that makes no sense without one.
func (p *Project) RequireRecord() (*record.Record, error) {
	if !p.HasRecord() {
		return nil, fault.Record.Errorf("%s has no record: run `abumi init` to write one from the code", p.Root)
	}
	return p.record()
}

// Config returns the project's settings.
func (p *Project) Config() (record.Config, error) {
	s, err := p.settings()
	return s.config, err
}

// Scanner returns the scanner of the project's own code.
func (p *Project) Scanner() *graph.Scanner { return p.scanner() }

// ListAhead has another core list the files, for work that will need them all once it has read
// the record or heard from git. That work meets any error or panic.
func (p *Project) ListAhead() {
	if p.HasRecord() {
		go func() {
			defer func() { _ = recover() }()
			_, _ = p.Tree.Files()
		}()
	}
}

// Graph returns the whole import graph.
func (p *Project) Graph(ctx context.Context) (*graph.Graph, error) {
	return p.graph.get(func() (*graph.Graph, error) { return p.Scanner().All(ctx) })
}

// CacheDir returns the folder for this worktree's caches, which may not exist
// yet, or "" if there is nowhere to keep any.
func (p *Project) CacheDir() string {
	home, err := p.Home()
	if err != nil {
		return ""
	}
	return filepath.Join(home, "cache", digest.Hex(p.Root, 8))
}

// Store returns the project's share of the store, which all its clones and worktrees have in common.
func (p *Project) Store(ctx context.Context) (store.Project, error) {
	return p.store.get(func() (store.Project, error) {
		config, err := p.Config()
		if err != nil {
			return store.Project{}, err
		}
		s, err := p.Host.Store(ctx)
		if err != nil {
			return store.Project{}, err
		}
		return s.Project(ctx, p.identity(ctx, config.Project))
	})
}

func (p *Project) identity(ctx context.Context, id string) store.Identity {
	if p.Hosted() {
		return p.Serving.Identity
	}
	if p.Git == nil {
		return store.Identity{ID: id, Dir: p.Root, Origin: func() string { return "" }}
	}
	// A repository may hold several projects.
	inside := filepath.ToSlash(p.Root[len(p.Git.Root):])
	return store.Identity{ID: id, Dir: p.Git.CommonDir + inside, Origin: func() string {
		if origin := p.Git.Origin(ctx); origin != "" {
			return origin + inside
		}
		return ""
	}}
}

// lazy is [sync.OnceValues] for a function that needs its caller's context.
type lazy[T any] struct {
	// shared is set if many callers use it, so that one's failure, or leaving early, is not the next one's.
	shared bool

	mu    sync.Mutex
	done  bool
	value T
	err   error
}

func (l *lazy[T]) get(compute func() (T, error)) (T, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.done {
		l.value, l.err = compute()
		l.done = l.err == nil || !l.shared
	}
	return l.value, l.err
}

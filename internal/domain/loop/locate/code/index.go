// Package code ranks a worktree's source files for a task, by their names, their identifiers and
// comments, the commits that changed them and the imports between them.
package code

import (
	"context"
	"sync"
	"time"

	"abumi/internal/base/parallel"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/search"
)

const (
	// smallProject is the most source files that a process in a hurry will index.
	smallProject = 100
	// saveEvery keeps a long process from writing its index after every edit.
	saveEvery = time.Minute
	// fewEdits is how many files the next process would rather read again than wait for the index to be written.
	fewEdits = 16
)

// Index is what is known of one worktree. It is safe for concurrent use.
type Index struct {
	spare   sync.Pool // of *[]Signs, the working space of [Index.Rank]
	mu      sync.Mutex
	cache   project.CacheFile
	saved   time.Time
	unsaved int // how many files have been read since; past [fewEdits] if more than their words has changed

	known knowledge
	links *links // nil when out of date

	final tree.Tree // a hosted checkout that it has followed, whose files never change
}

// knowledge is the part of an index that is stored. The indexes of files are keyed by path.
type knowledge struct {
	Listing string // the digest of the list that Files came from
	Files   []file // in order of path
	Head    string
	Commits []commit // the newest first

	Text, Declared, Names, Folders *search.Index[string]
	Subjects                       *search.Index[string] // of all the commits that changed the file
	Messages                       *search.Index[string] // by commit
}

func noKnowledge() knowledge {
	fresh := func() *search.Index[string] { return new(search.Index[string]) }
	return knowledge{Text: fresh(), Declared: fresh(), Names: fresh(), Folders: fresh(), Subjects: fresh(), Messages: fresh()}
}

// Open returns the index of the work tree as it is now. It reads only the files and commits that
// are new since the last time, in this process or another. A process in a hurry takes a large
// project's index as it was last stored, which may be empty.
func Open(ctx context.Context, p *project.Project) (*Index, error) {
	type key struct{}
	x := project.KeepFor(p, key{}, func() *Index {
		x := &Index{cache: p.CacheFile("places")}
		if !x.cache.Load(&x.known) {
			x.known = noKnowledge()
		}
		return x
	})
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.final != p.Tree && (p.Hurry == 0 || len(x.known.Files) <= smallProject) {
		if err := x.follow(ctx, p); err != nil {
			return nil, err
		}
		if p.Hosted() && ctx.Err() == nil {
			x.final = p.Tree
		}
	}
	if now := p.Now(); x.worthSaving() && now.Sub(x.saved) >= saveEvery {
		x.cache.Save(&x.known)
		x.saved, x.unsaved = now, 0
	}
	return x, nil
}

func (x *Index) follow(ctx context.Context, p *project.Project) error {
	listing, err := p.Listing()
	if err != nil {
		return err
	}
	paths := x.known.sources(p, listing)
	if p.Hurry != 0 && len(paths) > smallProject {
		return nil
	}
	edits, newCommits := 0, false
	jobs := []func(){
		func() { edits, err = x.known.followFiles(ctx, p, paths) },
		func() { newCommits = p.Hurry == 0 && x.known.followHistory(ctx, p) },
	}
	if parallel.Each(len(jobs), func(i int) { jobs[i]() }); edits > 0 || newCommits {
		x.links, x.unsaved = nil, x.unsaved+edits
		x.known.retell(x.linked())
	}
	if newCommits || edits > 0 && x.known.Listing != listing.Digest { // which a process in a hurry learns only from the cache
		x.unsaved += fewEdits + 1
	}
	if err == nil {
		x.known.Listing = listing.Digest
	}
	return err
}

func (x *Index) worthSaving() bool { return x.unsaved > min(fewEdits, len(x.known.Files)/smallProject) }

// Close stores what the index has learned since it last did.
func (x *Index) Close() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.worthSaving() {
		x.cache.Save(&x.known)
	}
	return nil
}

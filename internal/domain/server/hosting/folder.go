package hosting

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"abumi/internal/base/parallel"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// folder is the working folder that a server was started in. Its files may change at any time.
type folder struct {
	id     string
	afresh *rate.Limiter

	mu       sync.Mutex
	last     *project.Project
	readings atomic.Int64 // how many have begun

	code codeWatch
}

// codeWatch is what the last look at a folder's code saw.
type codeWatch struct {
	mu      sync.Mutex
	listing string
	stamps  []tree.Stamp
	next    time.Time // of the next look
}

// ServeFolder adds the project that holds dir, if it has a record. Call it before the shelf is in use.
func (s *Shelf) ServeFolder(ctx context.Context, dir string) error {
	p, err := s.host.Open(dir)
	if err != nil || !p.HasRecord() {
		return err
	}
	id, err := IDOf(ctx, p)
	if err != nil {
		return err
	}
	p.Serving = &project.Serving{ID: id}
	s.folder = &folder{id: id, last: p, afresh: rate.NewLimiter(200, 200)}
	return nil
}

// IDOf returns the id by which a server's callers name a project: that in its settings, or else the store's own.
func IDOf(ctx context.Context, p *project.Project) (string, error) {
	if p.Serving != nil {
		return p.Serving.ID, nil
	}
	config, err := p.Config()
	if err != nil || config.Project != "" {
		return config.Project, err
	}
	s, err := p.Store(ctx)
	return s.ID, err
}

// open gives each call a reading of the folder that began after the call came.
// In a crowd, calls wait a few milliseconds for the next reading, and share it.
func (f *folder) open() *project.Project {
	before := f.readings.Load()
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.readings.Load() == before {
		time.Sleep(f.afresh.Reserve().Delay())
		f.readings.Add(1)
		f.last = f.last.Reopen()
		f.last.Share()
	}
	return f.last.View()
}

func (f *folder) status(ctx context.Context) Status {
	p := f.open()
	head := p.Git.Head(ctx)
	status := Status{ID: f.id, Name: filepath.Base(p.Root), Source: p.Root, Branch: head.Branch, Commit: head.Commit}
	if _, err := p.Record(); err != nil {
		status.Problem = "The record cannot be read: " + err.Error()
	}
	return status
}

// watch announces each change to the files of the record, until ctx ends.
func (f *folder) watch(ctx context.Context) {
	for first := true; ; first = false {
		p := f.open().Reopen()
		read, _ := readRecord(p.Tree) // a broken one is watched until it is mended
		paths := slices.AppendSeq(read.folders, maps.Keys(read.files))
		stamps := p.Stamps(paths)
		if !first {
			announce(ctx, p) // after the stamps are taken, so that no change falls between
		}
		for slices.Equal(stamps, p.Stamps(paths)) {
			if !parallel.Pause(ctx, time.Second/2) {
				return
			}
		}
	}
}

// NoticeCode announces a change to the served folder's code since an earlier call, if p is that folder.
// It is for whoever passes events on, so nothing is spent while nobody listens, and a twentieth of the time at most.
func (s *Shelf) NoticeCode(ctx context.Context, p *project.Project) {
	if s.folder == nil || p.Hosted() || !s.folder.code.mu.TryLock() {
		return
	}
	last, began := &s.folder.code, time.Now()
	defer last.mu.Unlock()
	if began.Before(last.next) {
		return
	}
	listing, _ := p.Reopen().Listing() // the pages tell of a folder that cannot be read
	stamps := p.Stamps(listing.Files)
	if !last.next.IsZero() && (listing.Digest != last.listing || !slices.Equal(stamps, last.stamps)) {
		announce(ctx, p)
	}
	last.listing, last.stamps, last.next = listing.Digest, stamps, began.Add(max(20*time.Since(began), time.Second))
}

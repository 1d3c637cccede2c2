package project

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"abumi/internal/base/parallel"
	"abumi/internal/core/graph"
	"abumi/internal/core/tree"
)

// Derive returns what compute makes of the record's tree. The value is kept, in the process and in
// the cache file of that name, for as long as all that compute looked at has the same stamp.
// inputs is whatever else it depends on, and is compared as it prints. Callers must not change the value.
func Derive[T any](p *Project, name string, inputs any, compute func(tree.Tree) (T, error)) (T, error) {
	type key struct{ name string }
	kept := KeepFor(p, key{name}, func() *derivation[T] {
		d := new(derivation[T])
		if !p.CacheFile(name).Load(&d.last) {
			d.last = derived[T]{}
		}
		return d
	})
	kept.mu.Lock()
	defer kept.mu.Unlock()
	s, err := p.settings()
	if err != nil {
		return *new(T), err
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q", inputs, s.config.Exclude))
	if kept.last.Inputs == digest && (kept.heldFor == p.Tree || kept.last.holds(p)) {
		kept.heldFor = p.Tree
		return kept.last.Value, nil
	}
	// The project's own tree may remember a folder as it was before its stamp is taken.
	settled := graph.Settled(time.Now())
	w := &witness{Tree: p.Reopen().Scanner().Tree(), project: p, seen: map[string]bool{}}
	value, err := compute(w)
	if err != nil {
		return value, err
	}
	next := derived[T]{Value: value, Inputs: digest, Listing: w.listing, Paths: slices.Collect(maps.Keys(w.seen))}
	next.Stamps = p.Stamps(next.Paths)
	next.Settled = !slices.ContainsFunc(next.Stamps, func(s tree.Stamp) bool { return !settled(s) })
	if kept.last, kept.heldFor = next, p.Tree; next.Settled {
		p.CacheFile(name).Save(next)
	}
	return value, nil
}

type derivation[T any] struct {
	mu      sync.Mutex
	last    derived[T]
	heldFor tree.Tree // the snapshot for which last was last found to hold
}

// derived is a value with all that it was made from.
type derived[T any] struct {
	Value   T
	Inputs  [sha256.Size]byte
	Listing string // the digest of the list of files, if that was used
	Paths   []string
	Stamps  []tree.Stamp
	Settled bool // no path was written so lately that its stamp could miss a change
}

func (d *derived[T]) holds(p *Project) bool {
	if !d.Settled || !slices.Equal(d.Stamps, p.Stamps(d.Paths)) {
		return false
	}
	if d.Listing == "" {
		return true
	}
	listing, err := p.Listing()
	return err == nil && listing.Digest == d.Listing
}

// Stamps returns the present stamps of files and folders, without listing any folder.
func (p *Project) Stamps(paths []string) []tree.Stamp {
	const batch = 512
	stamps := make([]tree.Stamp, len(paths))
	parallel.Each((len(paths)+batch-1)/batch, func(n int) {
		for i := n * batch; i < min(len(paths), (n+1)*batch); i++ {
			file := paths[i]
			if !filepath.IsAbs(file) {
				file = p.Root + string(filepath.Separator) + filepath.FromSlash(file)
			}
			stamps[i] = tree.StatFile(file)
		}
	})
	return stamps
}

// witness is a tree that notes what is asked of it.
type witness struct {
	tree.Tree
	project *Project

	mu      sync.Mutex
	seen    map[string]bool
	listing string
}

func (w *witness) note(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seen[path] = true
}

func (w *witness) Read(path string) ([]byte, error) {
	w.note(path)
	return w.Tree.Read(path)
}

func (w *witness) Type(path string) tree.Type {
	w.note(path)
	return w.Tree.Type(path)
}

func (w *witness) List(dir string) []tree.Entry {
	w.note(dir)
	return w.Tree.List(dir)
}

func (w *witness) Files() ([]string, error) {
	listing, err := w.project.Listing()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.listing = listing.Digest
	return listing.Files, err
}

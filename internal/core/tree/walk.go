package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Files fails only if the root cannot be read. [Unlisted] names any other folder that cannot.
func (d *disk) Files() ([]string, error) {
	if err := d.top().read().err; err != nil {
		return nil, fmt.Errorf("list the project's files: %w", err)
	}
	return d.walked().files, nil
}

func (d *disk) walk() *walker {
	w := &walker{spare: make(chan struct{}, runtime.GOMAXPROCS(0)), visited: map[string]*folder{}}
	w.descend(d.top()) // the caller only waits, so its core goes to whichever goroutine has folders left
	if w.running.Wait(); w.failure.Load() != nil {
		panic(w.failure.Load())
	}
	d.visited.Store(&w.visited)
	if slices.Sort(w.files); w.matched.Load() {
		w.files = d.withTracked(w.files)
	}
	slices.SortFunc(w.unlisted, func(a, b *folder) int { return strings.Compare(a.path, b.path) })
	return w
}

// walker visits folders depth first, and hands one to another goroutine while a core is spare.
type walker struct {
	spare   chan struct{}
	running sync.WaitGroup
	failure atomic.Value // a panic on another goroutine, which must come out where the hook can recover from it
	matched atomic.Bool  // a pattern has left something out

	mu       sync.Mutex
	files    []string
	visited  map[string]*folder
	unlisted []*folder
}

func (w *walker) visit(f *folder) {
	if f.read().foreign() {
		return
	}
	ignores := f.rules()
	files := make([]string, 0, len(f.entries))
	for i, e := range f.entries {
		sub := f.subs[i]
		if neverOurs(e.Name) || sub != nil && sub.linked {
			continue
		}
		switch p := Join(f.path, e.Name); {
		case ignores.match(p, sub != nil):
			w.matched.Store(true)
		case sub == nil:
			files = append(files, p)
		default:
			w.descend(sub)
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.files, w.visited[f.path] = append(w.files, files...), f
	if f.err != nil && !errors.Is(f.err, fs.ErrNotExist) { // one that was removed meanwhile is no loss
		w.unlisted = append(w.unlisted, f)
	}
}

func (w *walker) descend(f *folder) {
	select {
	case w.spare <- struct{}{}:
		w.running.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					w.failure.Store(fmt.Sprintf("%v\n%s", cause, debug.Stack()))
				}
			}()
			w.visit(f)
			<-w.spare
		})
	default:
		w.visit(f)
	}
}

func neverOurs(name string) bool { return name == ".git" || name == "node_modules" }

// foreign reports whether f is another repository or worktree, or a Python environment.
func (f *folder) foreign() bool {
	return f.parent != nil && (f.has(".git") || f.has("pyvenv.cfg") || f.has("conda-meta"))
}

func (d *disk) Ignored(p string) bool { return d.leavesOut(p, true) && !d.tracks(p) }

// leavesOut reports whether a walk passes over p: for where it lies or, if they count, by git's patterns.
func (d *disk) leavesOut(p string, patterns bool) bool {
	if p == "." {
		return false
	}
	if !fs.ValidPath(strings.ToValidUTF8(p, "_")) {
		return true
	}
	f, end := d.shortcut(p)
	ignores := f.rules()
	for name := range strings.SplitSeq(p[end+1:], "/") {
		end += 1 + len(name)
		f = f.sub(name)
		if neverOurs(name) || patterns && ignores.match(p[:end], f != nil || end < len(p)) {
			return true
		}
		if f != nil {
			if f.linked || f.foreign() {
				return true
			}
			ignores = f.rules()
		}
	}
	return false
}

// sub returns the folder of that name in f, or nil. f may be nil.
func (f *folder) sub(name string) *folder {
	if f == nil {
		return nil
	}
	if i, ok := search(f.read().entries, name); ok {
		return f.subs[i]
	}
	return nil
}

// rules returns the ignore files that apply in f, nearest first.
func (f *folder) rules() *ignoreFile {
	f.ruling.Do(func() {
		if f.parent == nil {
			f.ignores = outerIgnores(f.real)
		} else {
			f.ignores = f.parent.rules()
		}
		if f.has(".gitignore") {
			below := 0
			if f.parent != nil {
				below = len(f.path) + 1
			}
			f.ignores = readIgnores(f.onDisk(".gitignore"), ignoreFile{outer: f.ignores, trim: below})
		}
	})
	return f.ignores
}

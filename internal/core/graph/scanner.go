package graph

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"abumi/internal/base/parallel"
	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// Scanner reads the imports of one tree. Like the tree it is a snapshot, and safe for concurrent use.
type Scanner struct {
	tree    tree.Tree
	cache   cache
	groups  map[*scan.Language]*group
	sources scan.Memo[string, *source]
	reached scan.Memo[string, []string]
	flaws   sync.Map // a set of Flaw
	listed  func() (map[*scan.Language][]*source, error)

	base    *Scanner // for one from [Scanner.With]
	changes map[string][]byte
}

// group is the scanner's state for one language.
type group struct {
	resolver func() scan.Resolver

	mu     sync.Mutex
	loaded bool // every source has its summary
}

// NewScanner does no work until it is asked something. cacheDir is a folder that
// belongs to this worktree, made if need be; with "" nothing is cached.
func NewScanner(t tree.Tree, cacheDir string) *Scanner {
	s := &Scanner{tree: t, cache: cache{dir: cacheDir, settled: Settled(time.Now())}, groups: map[*scan.Language]*group{}}
	for _, l := range Languages() {
		s.groups[l] = &group{resolver: sync.OnceValue(func() scan.Resolver { return l.NewResolver(project{t, s}) })}
	}
	s.listed = sync.OnceValues(s.list)
	return s
}

// All returns the graph of every source file that the tree does not ignore.
func (s *Scanner) All(ctx context.Context) (*Graph, error) {
	listed, err := s.listed()
	if err != nil {
		return nil, err
	}
	var all []*source
	for _, l := range Languages() {
		if err := s.load(ctx, l, listed[l]); err != nil {
			return nil, err
		}
		all = append(all, listed[l]...)
	}
	slices.SortFunc(all, byPath)
	if err := parallel.EachWith(ctx, len(all), func(i int, _ *struct{}) { s.resolve(all[i]) }); err != nil {
		return nil, err
	}
	g := &Graph{Files: make([]*File, 0, len(all))}
	for _, src := range all {
		if src.skipped == "" {
			g.Files = append(g.Files, &src.file)
		} else if !src.missing {
			g.Skipped = append(g.Skipped, Skip{Path: src.file.Path, Reason: src.skipped})
		}
	}
	for _, folder := range tree.Unlisted(s.tree) {
		g.Skipped = append(g.Skipped, Skip{Path: folder.Path, Reason: "the folder cannot be read: " + folder.Err.Error()})
	}
	slices.SortFunc(g.Skipped, func(a, b Skip) int { return strings.Compare(a.Path, b.Path) })
	return g, nil
}

// File scans one file, ignored or not, and looks at no more than its imports need.
// The error is [ErrNotSource], [fs.ErrNotExist] or a [*Skip].
func (s *Scanner) File(path string) (*File, error) {
	src := s.source(path)
	if src == nil {
		return nil, fmt.Errorf("scan %s: %w", path, ErrNotSource)
	}
	s.read(src, new([]byte))
	switch {
	case src.missing:
		return nil, &fs.PathError{Op: "scan", Path: path, Err: fs.ErrNotExist}
	case src.skipped != "":
		return nil, &Skip{Path: path, Reason: src.skipped}
	}
	s.resolve(src)
	return &src.file, nil
}

// Reached returns the files that an edge leads into: its target, or for a package's
// folder the source files in it that are not tests. Callers must not change the slice.
func (s *Scanner) Reached(e scan.Edge) []string {
	switch {
	case e.Target == "":
		return nil
	case e.Anchor == "":
		return []string{e.Target}
	}
	return s.reached.Get(e.Anchor, func(anchor string) []string {
		var files []string
		for _, entry := range s.tree.List(e.Target) {
			p := tree.Join(e.Target, entry.Name)
			if src := s.source(p); entry.Type == tree.Regular && src != nil && src.file.Language == LanguageOf(anchor) && !src.file.Test {
				files = append(files, p)
			}
		}
		return files
	})
}

// source returns the one record of path, read or not, or nil if it is no source file.
func (s *Scanner) source(path string) *source {
	l := LanguageOf(path)
	if l == nil {
		return nil
	}
	return s.sources.Get(path, func(path string) *source {
		if s.omitted(l, path) {
			return nil
		}
		return &source{file: File{Path: path, Language: l, Test: l.IsTest(path)}}
	})
}

func (s *Scanner) omitted(l *scan.Language, path string) bool {
	return l.Omits != nil && l.Omits(s.tree, path)
}

func (s *Scanner) list() (map[*scan.Language][]*source, error) {
	files, err := s.tree.Files()
	s.sources.Expect(len(files))
	listed := map[*scan.Language][]*source{}
	for _, p := range files {
		if src := s.source(p); src != nil {
			listed[src.file.Language] = append(listed[src.file.Language], src)
		}
	}
	return listed, err
}

// load gives all the sources of a language their summaries, from the cache where it can.
func (s *Scanner) load(ctx context.Context, l *scan.Language, sources []*source) error {
	g := s.groups[l]
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.loaded || len(sources) == 0 {
		return nil
	}
	if s.base != nil {
		err := s.loadFromBase(ctx, l, sources)
		g.loaded = err == nil
		return err
	}
	entries := s.cache.load(l, sources)
	err := parallel.EachWith(ctx, len(sources), func(i int, buf *[]byte) {
		if src := sources[i]; !src.restore(s.tree, entries[i]) {
			entries[i] = entry{}
			src.read(s.tree, buf)
		}
	})
	if err != nil {
		return err
	}
	s.cache.save(l, sources, entries)
	g.loaded = true
	return nil
}

func (s *Scanner) resolve(src *source) {
	src.resolving.Do(func() {
		if src.skipped == "" {
			src.file.Generated, src.file.Waivers = src.generated, src.waivers
			src.file.Edges = s.groups[src.file.Language].resolver().Resolve(src.file.Path, &src.facts)
		}
	})
}

// project is the scanner as resolvers see it.
type project struct {
	tree.Tree
	scanner *Scanner
}

func (p project) Unwrap() tree.Tree { return p.Tree }

func (p project) Facts(path string) *scan.Facts {
	src := p.scanner.source(path)
	if src == nil {
		return nil
	}
	if p.scanner.read(src, new([]byte)); src.skipped != "" {
		return nil
	}
	return &src.facts
}

func (p project) Sources(extensions ...string) []string {
	listed, _ := p.scanner.listed() // what could be listed is all that a resolver can use
	var files []string
	for l, sources := range listed {
		before := len(files)
		for _, src := range sources {
			if slices.Contains(extensions, extension(src.file.Path)) {
				files = append(files, src.file.Path)
			}
		}
		if len(files) > before {
			_ = p.scanner.load(context.Background(), l, sources) // it fails only when cancelled
		}
	}
	slices.Sort(files)
	return files
}

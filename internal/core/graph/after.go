package graph

import (
	"context"

	"abumi/internal/base/parallel"
	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// Tree returns the tree that the scanner reads.
func (s *Scanner) Tree() tree.Tree { return s.tree }

// CacheDir returns the worktree's cache folder, or "" if nothing is cached.
func (s *Scanner) CacheDir() string { return s.cache.dir }

// With returns a scanner of the tree as it would be after some writes. Nil content deletes a file.
func (s *Scanner) With(changes map[string][]byte) *Scanner {
	after := NewScanner(tree.Overlay(s.tree, changes), s.cache.dir)
	after.base, after.changes = s, changes
	return after
}

// read gives a source its summary. A scanner from [Scanner.With] takes that of an unchanged file from its base.
func (s *Scanner) read(src *source, buf *[]byte) {
	var same *source
	if _, changed := s.changes[src.file.Path]; s.base != nil && !changed && s.tree.Type(src.file.Path) == tree.Regular {
		same = s.base.source(src.file.Path)
	}
	if same == nil {
		src.read(s.tree, buf)
		return
	}
	s.base.read(same, buf)
	src.reading.Do(func() { src.summary, src.stamp, src.missing = same.summary, same.stamp, same.missing })
}

// loadFromBase is [Scanner.load] for a scanner from [Scanner.With]. The cache is left to the base.
func (s *Scanner) loadFromBase(ctx context.Context, l *scan.Language, sources []*source) error {
	listed, err := s.base.listed()
	if err == nil {
		err = s.base.load(ctx, l, listed[l])
	}
	if err != nil {
		return err
	}
	return parallel.EachWith(ctx, len(sources), func(i int, buf *[]byte) { s.read(sources[i], buf) })
}

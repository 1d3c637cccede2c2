package graph

import "abumi/internal/core/tree"

// Tree returns the tree that the scanner reads.
func (s *Scanner) Tree() tree.Tree { return s.tree }

// CacheDir returns the worktree's cache folder, or "" if nothing is cached.
func (s *Scanner) CacheDir() string { return s.cache.dir }

// With returns a scanner of the tree as it would be after some writes. Nil content deletes a file.
func (s *Scanner) With(changes map[string][]byte) *Scanner {
	return NewScanner(tree.Overlay(s.tree, changes), s.cache.dir)
}

package model

import (
	"slices"
	"strings"
)

// IsID reports whether some model could give an element this id.
func IsID(id string) bool {
	return !slices.ContainsFunc(strings.Split(id, "."), func(key string) bool { return key == "" || strings.ContainsFunc(key, notInKey) })
}

// Nearest returns the element with this id, or else the nearest that would hold it, or nil.
func (m *Model) Nearest(id string) *Element {
	for m.ByID(id) == nil && strings.Contains(id, ".") {
		id, _ = Split(id)
	}
	return m.ByID(id)
}

// Split divides an id into its parent's, which is "" at the top, and its own key.
func Split(id string) (parent, key string) {
	dot := strings.LastIndexByte(id, '.')
	return id[:max(dot, 0)], id[dot+1:]
}

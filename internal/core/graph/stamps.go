package graph

import (
	"time"

	"abumi/internal/core/tree"
)

// Settled returns the test of whether any later write to a file is sure to change its stamp,
// for other caches that go by stamps. start must be earlier than any read.
func Settled(start time.Time) func(tree.Stamp) bool { return settledBy(start) }

// Build tells this build from any other, whose caches it must not trust. It is "" if unknown.
func Build() string { return identity() }

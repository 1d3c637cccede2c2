package graph

import (
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"time"

	"abumi/internal/core/tree"
)

// Settled returns the test of whether any later write to a file is sure to change its stamp.
// File systems tell time in ticks, so a file can be written again within the tick of its
// stamp, and keep that stamp. start must be earlier than any read.
func Settled(start time.Time) func(tree.Stamp) bool {
	apart := func(nanos int64) bool {
		tick := 50 * time.Millisecond
		if nanos%int64(time.Second) == 0 {
			tick = 3 * time.Second // whole seconds, or on FAT two
		}
		return start.Sub(time.Unix(0, nanos)) > tick
	}
	// A time of writing that a program has set far ahead says nothing of when the file was written.
	horizon := start.Add(time.Hour).UnixNano()
	return func(s tree.Stamp) bool { return apart(s.Changed) && (apart(s.Modified) || s.Modified > horizon) }
}

// Build tells this build from any other, whose caches it must not trust. It is "" if unknown.
func Build() string { return identity() }

var identity = sync.OnceValue(func() string {
	// On Linux this is the running program, even after an upgrade has replaced its file.
	stamp := tree.StatFile("/proc/self/exe")
	if file, err := os.Executable(); err == nil && stamp == (tree.Stamp{}) {
		stamp = tree.StatFile(file)
	}
	build, ok := debug.ReadBuildInfo()
	if !ok || stamp == (tree.Stamp{}) {
		return ""
	}
	return fmt.Sprint(build.Main.Version, stamp)
})

// Package heap paces the garbage collector of a busy process that lasts.
package heap

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"abumi/internal/base/parallel"
)

// Pace lets garbage gather to three times the live heap, so that a small heap under load is not
// collected many times a second, but lets a large one only double. It goes on until ctx ends.
func Pace(ctx context.Context) {
	live, set := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, 0
	for going := true; going; going = parallel.Pause(ctx, time.Second/4) {
		metrics.Read(live)
		if now := percent(live[0].Value.Uint64()); now != set {
			debug.SetGCPercent(now)
			set = now
		}
	}
}

// percent is GOGC for a live heap of so many bytes.
func percent(live uint64) int {
	const mostGarbage = 80 << 20
	return int(min(max(100*mostGarbage/max(live, 1), 100), 300))
}

package parallel

import (
	"context"
	"time"
)

// Pause waits between the rounds of work in the background, and reports whether ctx has outlasted the wait.
func Pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

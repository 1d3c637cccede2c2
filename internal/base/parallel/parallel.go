// Package parallel spreads independent pieces of work over all cores.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each calls do for each index below n. A panic comes out on the caller's goroutine, where it can be recovered from.
func Each(n int, do func(i int)) {
	_ = EachWith(context.Background(), n, func(i int, _ *struct{}) { do(i) }) // it fails only when cancelled
}

// EachWith is [Each] until ctx ends. Each goroutine has a scratch value of its own, such as a buffer, which starts as zero.
func EachWith[S any](ctx context.Context, n int, do func(i int, scratch *S)) error {
	var next atomic.Int64
	var failure atomic.Value
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failure.Store(fmt.Sprintf("%v\n%s", cause, debug.Stack()))
				}
			}()
			var scratch S
			for i := int(next.Add(1)); i <= n && ctx.Err() == nil; i = int(next.Add(1)) {
				do(i-1, &scratch)
			}
		})
	}
	workers.Wait()
	if cause := failure.Load(); cause != nil {
		panic(cause)
	}
	return ctx.Err()
}

// Package parallel spreads independent pieces of work over all cores.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each calls do for each index below n. A panic comes out on the caller's goroutine, where it can be recovered from.
func Each(n int, do func(i int)) {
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
			for i := int(next.Add(1)); i <= n; i = int(next.Add(1)) {
				do(i - 1)
			}
		})
	}
	workers.Wait()
	if cause := failure.Load(); cause != nil {
		panic(cause)
	}
}

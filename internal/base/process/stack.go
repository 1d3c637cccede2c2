package process

import "runtime"

// ReserveStack grows a new goroutine's stack in one step. Growing it step by step
// copies ever more frames, which costs a process of ten milliseconds half of one.
func ReserveStack() { reserve(false) }

// reserve has a large frame, and does not touch it.
//
//go:noinline
func reserve(touch bool) {
	if touch {
		var room [48 << 10]byte
		runtime.KeepAlive(&room)
	}
}

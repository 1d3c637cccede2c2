//go:build unix

package measure

import (
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
)

// lowerOwnPeak is needed because on Linux a child's peak starts from its parent's.
// What this process holds at the time remains a floor under every figure.
func lowerOwnPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // other systems have no such file, and no need
}

func peakMemory(state *os.ProcessState) int64 {
	usage, ok := state.SysUsage().(*syscall.Rusage)
	if !ok {
		return 0
	}
	if runtime.GOOS == "darwin" {
		return int64(usage.Maxrss) //nolint:unconvert // its type varies with the system
	}
	return int64(usage.Maxrss) << 10 //nolint:unconvert // its type varies with the system
}

package acceptance

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// killAtWrite runs a command and kills it as it is about to change a file for the nth time. It reports
// whether the command came that far. Of the pages that a database writes in a row, the first two count.
func killAtWrite(cmd *exec.Cmd, n int) (killed bool, err error) {
	runtime.LockOSThread() // the tracer is a thread
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
	if err := cmd.Start(); err != nil {
		return false, err
	}
	defer func() { _ = cmd.Wait() }() // the process has been reaped, but its pipes are still to be closed
	pid, pages := cmd.Process.Pid, 0
	for first := true; ; first = false {
		var status unix.WaitStatus
		thread, err := unix.Wait4(-pid, &status, unix.WALL, nil)
		switch {
		case errors.Is(err, unix.EINTR):
			continue
		case err != nil:
			return false, err
		case !status.Stopped() && thread == pid:
			return n <= 0, nil
		case !status.Stopped():
			continue
		case first:
			if err := unix.PtraceSetOptions(pid, unix.PTRACE_O_TRACESYSGOOD|unix.PTRACE_O_TRACECLONE|unix.PTRACE_O_EXITKILL); err != nil {
				return false, errors.Join(err, cmd.Process.Kill())
			}
		}
		signal := status.StopSignal()
		if signal == unix.SIGTRAP|0x80 && changesFile(thread, &pages) {
			if n--; n == 0 {
				_ = unix.Kill(pid, unix.SIGKILL)
			}
		}
		if signal&^0x80 == unix.SIGTRAP || signal == unix.SIGSTOP {
			signal = 0 // the tracer's own
		}
		_ = unix.PtraceSyscall(thread, int(signal)) // it may be dead by now
	}
}

// changesFile reports whether a thread has stopped on its way into such a system call.
func changesFile(thread int, pages *int) bool {
	var call struct {
		op     uint8
		_      [23]byte
		number uint64
		args   [6]uint64
	}
	_, _, _ = unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GET_SYSCALL_INFO, uintptr(thread), unsafe.Sizeof(call), uintptr(unsafe.Pointer(&call)), 0, 0) //nolint:gosec // x/sys has no wrapper
	if call.op != unix.PTRACE_SYSCALL_INFO_ENTRY {
		return false
	}
	switch call.number {
	case unix.SYS_PWRITE64:
		*pages++
		return *pages <= 2
	case unix.SYS_WRITE:
		file, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", thread, call.args[0]))
		return filepath.IsAbs(file) && file != os.DevNull
	case unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2, unix.SYS_LINKAT, unix.SYS_UNLINKAT, unix.SYS_FTRUNCATE:
		return true
	case unix.SYS_FSYNC:
		*pages = 0
	}
	return false
}

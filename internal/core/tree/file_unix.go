//go:build unix

package tree

import (
	"errors"
	"io/fs"
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// StatFile returns the stamp of a file by the system's name for it; zero if there is none.
func StatFile(file string) Stamp {
	var st unix.Stat_t
	if unix.Stat(file, &st) != nil {
		return Stamp{}
	}
	return stampOf(&st)
}

func stampOf(st *unix.Stat_t) Stamp {
	return Stamp{Size: st.Size, Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano(), Inode: st.Ino}
}

// open does not wait on a pipe that has taken the place of a file.
func open(file string) (int, error) {
	return uninterrupted(func() (int, error) { return unix.Open(file, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0) })
}

// readFile takes four system calls, where os.ReadFile takes ten.
func readFile(file string, buf []byte, limit int) ([]byte, Stamp, error) {
	fd, err := open(file)
	if err != nil {
		return nil, Stamp{}, err
	}
	defer unix.Close(fd)
	var st unix.Stat_t
	if err := unix.Fstat(fd, &st); err != nil {
		return nil, Stamp{}, err
	}
	if st.Mode&unix.S_IFMT != unix.S_IFREG {
		return nil, Stamp{}, fs.ErrNotExist
	}
	buf, err = fill(buf, st.Size, limit, func(p []byte) (int, error) {
		return uninterrupted(func() (int, error) { return unix.Read(fd, p) })
	})
	return buf, stampOf(&st), err
}

// mapFile shows use the version of a file that has the stamp, without a copy, and reports whether it could.
func mapFile(file string, stamp Stamp, use func([]byte)) (done bool) {
	fd, err := open(file)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	var st unix.Stat_t
	if unix.Fstat(fd, &st) != nil || stampOf(&st) != stamp {
		return false
	}
	data, err := unix.Mmap(fd, 0, int(stamp.Size), unix.PROT_READ, unix.MAP_PRIVATE)
	if err != nil {
		return false
	}
	// Reading past the end of a file that has since been cut short is a fault.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		_ = unix.Munmap(data) // it fails only for what was never mapped
		cause := recover()
		if _, isFault := cause.(interface{ Addr() uintptr }); cause != nil && !isFault {
			panic(cause)
		}
	}()
	use(data)
	return true
}

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}

//go:build unix

package tree

import (
	"errors"
	"io/fs"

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

// readFile takes four system calls, where os.ReadFile takes ten. O_NONBLOCK keeps
// it from waiting on a pipe that has taken the place of a file.
func readFile(file string, buf []byte, limit int) ([]byte, Stamp, error) {
	fd, err := uninterrupted(func() (int, error) { return unix.Open(file, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0) })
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

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}

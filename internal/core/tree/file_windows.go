package tree

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// StatFile returns the stamp of a file by the system's name for it; zero if there is none.
func StatFile(file string) Stamp {
	f, err := os.Open(file)
	if err != nil {
		return Stamp{}
	}
	defer f.Close()
	stamp, _ := stampOf(f)
	return stamp
}

// basicInfo is FILE_BASIC_INFO, the one source of a file's change time.
type basicInfo struct {
	created, accessed, written, changed windows.Filetime
	attributes, _                       uint32
}

func stampOf(f *os.File) (Stamp, error) {
	handle := windows.Handle(f.Fd())
	var id windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(handle, &id); err != nil {
		return Stamp{}, err
	}
	var times basicInfo
	if err := windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&times)), uint32(unsafe.Sizeof(times))); err != nil {
		return Stamp{}, err
	}
	return Stamp{
		Size:     int64(id.FileSizeHigh)<<32 | int64(id.FileSizeLow),
		Modified: times.written.Nanoseconds(),
		Changed:  times.changed.Nanoseconds(),
		Inode:    uint64(id.FileIndexHigh)<<32 | uint64(id.FileIndexLow),
	}, nil
}

func readFile(file string, buf []byte, limit int) ([]byte, Stamp, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, Stamp{}, err
	}
	defer f.Close()
	stamp, err := stampOf(f)
	if err != nil {
		return nil, Stamp{}, err
	}
	buf, err = fill(buf, stamp.Size, limit, f.Read)
	return buf, stamp, err
}

// mapFile declines: a file that is mapped cannot be saved over here.
func mapFile(string, Stamp, func([]byte)) bool { return false }

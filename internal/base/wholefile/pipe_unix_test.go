//go:build unix

package wholefile_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"abumi/internal/base/wholefile"
)

func TestOnlyAPlainFileIsReplaced(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := wholefile.Write(pipe, strings.NewReader("text"), 0o600); err == nil {
		t.Error("the write was not refused")
	}
	if info, err := os.Lstat(pipe); err != nil || info.Mode().Type() != fs.ModeNamedPipe {
		t.Errorf("the pipe is now %v (%v)", info, err)
	}
}

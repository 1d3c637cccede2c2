package gather

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

type pipe chan string

func (p pipe) Write(data []byte) (int, error) {
	p <- string(data)
	return len(data), nil
}

func TestOnlyWritesThatFollowCloselyWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		out := make(pipe, 10)
		w := NewWriter(out, time.Second)
		for _, line := range []string{"a", "b", "c", "", "d", "e"} {
			if line == "" {
				time.Sleep(time.Minute)
			} else if _, err := w.Write([]byte(line)); err != nil {
				t.Fatal(err)
			}
		}
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
		var got []string
		for len(out) > 0 {
			got = append(got, <-out)
		}
		if want := []string{"a", "bc", "d", "e"}; !slices.Equal(got, want) {
			t.Errorf("passed on %q, want %q", got, want)
		}
	})
}

// fullOnce is a disk that is full at the first write.
type fullOnce struct {
	pipe
	failed bool
}

func (f *fullOnce) Write(data []byte) (int, error) {
	if !f.failed {
		f.failed = true
		return 0, errors.New("no space left")
	}
	return f.pipe.Write(data)
}

func TestAFailedWriteCostsNoLaterOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		out := &fullOnce{pipe: make(pipe, 1)}
		w := NewWriter(out, time.Second)
		if _, err := w.Write([]byte("lost")); err == nil {
			t.Error("the failure was not told")
		}
		time.Sleep(time.Minute)
		if _, err := w.Write([]byte("kept")); err != nil || <-out.pipe != "kept" {
			t.Errorf("the next write was not passed on: %v", err)
		}
	})
}

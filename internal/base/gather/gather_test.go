package gather

import (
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

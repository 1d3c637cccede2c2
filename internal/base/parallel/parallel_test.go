package parallel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestEachCallsOnceForEachIndex(t *testing.T) {
	calls := make([]int, 100)
	Each(len(calls), func(i int) { calls[i]++ })
	if !slices.Equal(calls, slices.Repeat([]int{1}, 100)) {
		t.Errorf("calls: %v", calls)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.HasPrefix(cause, "broken") {
			t.Errorf("recovered %s", cause)
		}
	}()
	Each(3, func(int) { panic("broken") })
}

func TestCancellingEndsTheWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := EachWith(ctx, 1000, func(_ int, calls *int) {
		if *calls++; *calls > 1 {
			t.Error("a goroutine went on after it was cancelled")
		}
		cancel()
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

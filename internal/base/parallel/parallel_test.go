package parallel

import (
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

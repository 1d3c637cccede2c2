package heap

import "testing"

func TestOnlyASmallHeapMayMoreThanDouble(t *testing.T) {
	for megabytes, want := range map[uint64]int{0: 300, 20: 300, 40: 200, 100: 100, 4000: 100} {
		if got := percent(megabytes << 20); got != want {
			t.Errorf("%d MB: GOGC is %d, want %d", megabytes, got, want)
		}
	}
}

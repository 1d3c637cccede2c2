package acceptance

import (
	"testing"
	"time"

	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project/projecttest"
)

func TestAClockThatJumpsKeepsMemoryAndStrandsNoLease(t *testing.T) {
	const year = 365 * 24 * time.Hour
	projecttest.OnBoth(t, projecttest.Shop, func(t *testing.T, f *projecttest.Fixture) {
		lease := func(jump time.Duration, wantGranted bool) {
			t.Helper()
			f.Advance(jump)
			s, _, err := session.Start(t.Context(), f.Open(), session.Request{Agent: "a", Task: "migrate", Elements: []string{"shop.store"}, Exclusive: true})
			if err != nil || s.Live() != wantGranted {
				t.Fatalf("after a jump of %v: live %v, error %v", jump, s.Live(), err)
			}
		}
		lease(0, true)
		lease(-time.Minute, false)
		lease(10*year, true)
		if _, err := memory.Remember(t.Context(), f.Open(), memory.Draft{Content: "Two retries at most.", Author: "a"}); err != nil {
			t.Fatal(err)
		}
		lease(-10*year, true)
		lease(time.Minute, false)
		if all, err := memory.All(t.Context(), f.Open()); err != nil || len(all) != 1 || all[0].Freshness > 1 {
			t.Errorf("memory is %+v, error %v", all, err)
		}
	})
}

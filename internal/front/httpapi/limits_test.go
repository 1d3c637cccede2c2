package httpapi

import (
	"testing"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
)

func TestEachKeyHasItsOwnRate(t *testing.T) {
	var l limits
	now := time.Unix(0, 0)
	for range keyBurst {
		if err := l.allow("fleet", now); err != nil {
			t.Fatal(err)
		}
	}
	if err := l.allow("fleet", now); fault.KindOf(err) != fault.Busy {
		t.Errorf("past the burst: %v", err)
	}
	if l.allow("other", now) != nil || l.allow("fleet", now.Add(time.Millisecond)) != nil {
		t.Error("another key, or the same one a moment later, is refused")
	}
}

func TestASlowListenerIsToldToReadEverything(t *testing.T) {
	var h hub
	l, _ := h.listen("p")
	h.take(l)
	for range 3 {
		h.publish(store.Event{Project: "p", Topic: store.Memory, ID: "m"})
	}
	if got := string(h.take(l)); got != "data: {\"topic\":\"memory\",\"id\":\"m\"}\n\n" {
		t.Errorf("three equal events give %q", got)
	}
	for range 2 * mostPending {
		h.publish(store.Event{Project: "p", Topic: store.Memory, ID: store.NewID("m_")})
	}
	if got := string(h.take(l)); got != "data: {}\n\n" {
		t.Errorf("a flood gives %q", got)
	}
}

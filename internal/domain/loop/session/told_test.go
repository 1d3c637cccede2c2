package session_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project/projecttest"
)

func TestAHeartbeatTellsOnceOfEachLeaseThatCameOrLeft(t *testing.T) {
	projecttest.OnBoth(t, "", func(t *testing.T, f *projecttest.Fixture) {
		start(t, f, on("quiet", false, "shop"))
		busy, _ := start(t, f, on("busy", false, "shop.store.cache"))
		own, _ := start(t, f, session.Request{Agent: "own", Client: "c", Elements: []string{"shop.store", "shop.store.cache", "shop.store-2"}})
		hears := func(want string) {
			t.Helper()
			got := ""
			_, err := session.Heartbeat(t.Context(), f.Open(), own.ID, func(_ context.Context, _ *session.Session, m session.Moves) error {
				for i, conflicts := range [][]session.Conflict{m.Came, m.Left} {
					for _, c := range conflicts {
						got += fmt.Sprintf("%c%s:%s ", "+-"[i], c.Agent, c.Element)
					}
				}
				return nil
			})
			if err != nil || got != want {
				t.Errorf("heard %q, want %q: %v", got, want, err)
			}
		}
		hears("")

		guest, _ := start(t, f, on("guest", false, "shop.store.cache", "shop.storefront"))
		start(t, f, session.Request{Agent: "twin", Client: "c", Elements: []string{"shop.store"}})
		hears("+guest:shop.store.cache ")
		hears("")
		_, err := session.Cancel(t.Context(), f.Open(), guest.ID)
		check(t, err)
		hears("-guest:shop.store.cache ")

		f.Advance(session.Timeout - time.Minute)
		check(t, beat(t, f, busy.ID))
		hears("")
		f.Advance(time.Minute)
		hears("-quiet:shop ")
		hears("")
		f.Advance(session.Timeout - time.Minute)
		hears("-busy:shop.store.cache ")
	})
}

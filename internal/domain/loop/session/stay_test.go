package session_test

import (
	"fmt"
	"slices"
	"testing"

	"abumi/internal/base/fault"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/projecttest"
)

func TestStayCountsOnlyAWriteThatNeedsNoLease(t *testing.T) {
	projecttest.OnBoth(t, "", func(t *testing.T, f *projecttest.Fixture) {
		ctx, ann := t.Context(), guest(f, "ann")
		s, _, err := session.Start(ctx, ann, session.Request{Task: "tune", Elements: []string{"shop.api"}, Client: "talk"})
		check(t, err)
		stay := func(p *project.Project, client, file, element, want string) {
			t.Helper()
			if id, err := session.Stay(ctx, p, client, []string{file}, []string{element}); id != want || err != nil {
				t.Errorf("%s counted for %q, want %q: %v", file, id, want, err)
			}
		}
		stay(ann, "talk", "held.go", "shop.api", s.ID)
		stay(ann, "talk", "held.go", "shop.api", s.ID)
		stay(ann, "talk", "elsewhere.go", "shop.store", "")
		stay(ann, "other talk", "other_client.go", "shop.api", "")
		stay(guest(f, "bob"), "talk", "other_owner.go", "shop.api", "")
		_, err = session.Cancel(ctx, ann, s.ID)
		check(t, err)
		stay(ann, "talk", "late.go", "shop.api", "")
		if files, err := session.Files(ctx, ann, s.ID); !slices.Equal(files, []string{"held.go"}) {
			t.Errorf("the session wrote %q: %v", files, err)
		}
	})
}

func TestASessionIsRefusedMoreLeasesThanItMayHoldAndKeepsItsOwn(t *testing.T) {
	f := projecttest.New(t, "")
	many := make([]string, session.MaxLeases)
	for i := range many {
		many[i] = fmt.Sprint("e", i)
	}
	s, _ := start(t, f, on("a", false, "shop"))
	_, _, startErr := session.Start(t.Context(), f.Open(), session.Request{Task: "all", Elements: append(many, "one")})
	for _, err := range []error{startErr, session.Touch(t.Context(), f.Open(), s.ID, nil, many)} {
		if fault.KindOf(err) != fault.Invalid {
			t.Errorf("one lease too many gave %v", err)
		}
	}
	if after, err := session.Get(t.Context(), f.Open(), s.ID); err != nil || len(after.Leases) != 1 {
		t.Errorf("it holds %d leases: %v", len(after.Leases), err)
	}
}

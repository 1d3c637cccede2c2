package store

import (
	"context"
	"strings"
	"testing"
	"time"

	"abumi/internal/adapter/store/storetest"
	"abumi/internal/base/fault"
)

func TestPostgreSQLNeedsAKey(t *testing.T) {
	o := empty(t, PostgreSQL)
	o.Key = ""
	if _, err := Open(t.Context(), o); err == nil || !strings.Contains(err.Error(), "needs ABUMI_ENCRYPTION_KEY") {
		t.Errorf("got %v", err)
	}
}

func TestThePasswordIsInNoMessage(t *testing.T) {
	url := storetest.URL(t)
	if where := open(t, Options{URL: url, Key: newKey()}).Where(); strings.Contains(where, storetest.Password) {
		t.Errorf("the store is called %s", where)
	}
	for _, bad := range []string{strings.Replace(url, "@/d", "@/missing", 1), strings.Replace(url, "=disable", "=mistyped", 1)} {
		if _, err := Open(t.Context(), Options{URL: bad, Key: newKey()}); err == nil || strings.Contains(err.Error(), storetest.Password) {
			t.Errorf("%s gave %v", bad, err)
		}
	}
	for _, malformed := range []string{
		"postgres://u:12/hunter2@db/x", "postgres://u:a@hunter2@db/x", "postgres://u:1?hunter2@db/x", "postgres://u:1#hunter2@db/x",
		"postgres://u:%hunter2@db/x", "mysql://u:hunter2@db/x", "u:hunter2@db/x", "host=db password='hunter2",
	} {
		if _, where, err := parseURL(malformed); fault.KindOf(err) != fault.Invalid || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %s, %v", malformed, where, err)
		}
	}
}

func TestAStoreHealsAfterTheDatabaseRestarts(t *testing.T) {
	t.Parallel()
	server := storetest.Own(t)
	o := Options{URL: server.URL(t), Key: newKey()}
	p, events := Project{open(t, o), "p"}, watch(t, open(t, o))
	must(t, name(t.Context(), p.Store, "before"))

	must(t, server.Stop())
	if err := p.Write(t.Context(), nothing); fault.KindOf(err) != fault.Unavailable || p.Ping(t.Context()) == nil {
		t.Errorf("with the database down, a write gave %v", err)
	}
	must(t, server.Restart())
	expect(t, events, Event{})
	must(t, p.Write(t.Context(), func(ctx context.Context) error { return p.Announce(ctx, Memory, "m") }))
	expect(t, events, Event{"p", Memory, "m"})

	// This time the pools do not learn that their connections are dead until they use them.
	must(t, server.Restart())
	must(t, p.Write(t.Context(), func(ctx context.Context) error { return name(ctx, p.Store, "after") }))
	if got := names(t, p.Store); len(got) != 2 {
		t.Errorf("the store holds %q", got)
	}
}

func TestASlowWriteOfALiveProcessIsNotCutOff(t *testing.T) {
	t.Parallel()
	s := open(t, empty(t, PostgreSQL))
	must(t, s.Write(t.Context(), func(ctx context.Context) error {
		time.Sleep(silenceLimit + time.Second)
		return name(ctx, s, "slow")
	}))
}

func TestProjectsDoNotWaitForEachOther(t *testing.T) {
	s := open(t, empty(t, PostgreSQL))
	must(t, Project{s, "a"}.Write(t.Context(), func(context.Context) error { return Project{s, "b"}.Write(t.Context(), nothing) }))
}

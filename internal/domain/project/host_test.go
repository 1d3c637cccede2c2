package project_test

import (
	"testing"

	"abumi/internal/adapter/store"
	"abumi/internal/domain/project/projecttest"
)

func TestOnlyAnAdminsHostHeedsTheDatabaseURL(t *testing.T) {
	f := projecttest.NewOn(t, store.PostgreSQL, "")
	for admin, want := range map[bool]store.Dialect{true: store.PostgreSQL, false: store.SQLite} {
		host := f.NewHost()
		host.Admin = admin
		db, err := host.Store(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := db.Address(); got != want {
			t.Errorf("with Admin %v the store is on %s", admin, got)
		}
	}
	delete(f.Env, "ABUMI_DATABASE_URL")
	delete(f.Env, "ABUMI_ENCRYPTION_KEY")
	if _, err := f.NewHost().Store(t.Context()); err != nil {
		t.Errorf("the local store came to depend on the server's key: %v", err)
	}
}

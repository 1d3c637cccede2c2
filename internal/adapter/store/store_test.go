package store

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"abumi/internal/base/fault"
)

func open(t *testing.T, o Options) *Store {
	t.Helper()
	s, err := Open(t.Context(), o)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestKeyIsMadeOnceAndGuardsTheStore(t *testing.T) {
	home := filepath.Join(t.TempDir(), "a home #1?")
	sealed, err := open(t, Options{Home: home}).Seal("the plan")
	must(t, err)
	if bytes.Contains(sealed, []byte("plan")) {
		t.Fatal("the text is in the clear")
	}
	for _, name := range []string{"key", "abumi.db", "abumi.db-wal"} {
		if info, err := os.Stat(filepath.Join(home, name)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
	key, err := os.ReadFile(filepath.Join(home, "key"))
	must(t, err)
	must(t, os.Remove(filepath.Join(home, "key")))

	for given, want := range map[string]string{
		"": "its key is missing", "short": "32 bytes in base64", base64.StdEncoding.EncodeToString(randomKey()): "does not open store",
	} {
		if _, err := Open(t.Context(), Options{Home: home, Key: given}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the key %q gave %v", given, err)
		}
	}
	var text string
	must(t, open(t, Options{Home: home, Key: string(key)}).Unseal(sealed, &text))
	if _, err := os.Stat(filepath.Join(home, "key")); text != "the plan" || err == nil {
		t.Errorf("read %q back; looking for a new key file gave %v", text, err)
	}
}

func TestRefusesANewerSchemaAndADamagedFile(t *testing.T) {
	newer, damaged := t.TempDir(), t.TempDir()
	_, err := open(t, Options{Home: newer}).Exec(t.Context(), `INSERT INTO migrations (name) VALUES ('9999_future.sql')`)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(damaged, "abumi.db"), bytes.Repeat([]byte("not a database "), 100), 0o600))
	for home, want := range map[string]string{newer: "newer abumi", damaged: "damaged"} {
		if _, err := Open(t.Context(), Options{Home: home}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWriteIsAllOrNothingAndExcludesOthers(t *testing.T) {
	home := t.TempDir()
	p := Project{open(t, Options{Home: home}), "p"}
	hurried := Project{open(t, Options{Home: home, Hurry: time.Millisecond}), "p"}
	undo := errors.New("undo")
	err := p.Write(t.Context(), func(ctx context.Context) error {
		must(t, p.Write(ctx, func(ctx context.Context) error {
			_, err := p.Exec(ctx, `INSERT INTO project_names (name, project) VALUES ('n', 'p')`)
			return err
		}))
		if err := hurried.Write(t.Context(), func(context.Context) error { return nil }); fault.KindOf(err) != fault.Unavailable {
			t.Errorf("a second writer got %v", err)
		}
		return undo
	})
	if project, _ := p.named(t.Context(), "n"); !errors.Is(err, undo) || project != "" {
		t.Errorf("the write gave %v and left %q", err, project)
	}
}

func TestGainingANameOrphansNothing(t *testing.T) {
	s := open(t, Options{Home: t.TempDir()})
	project := func(id, origin, dir string) string {
		p, err := s.Project(t.Context(), Identity{ID: id, Dir: dir, Origin: func() string { return origin }})
		must(t, err)
		return p.ID
	}
	first, second := project("", "", "/a"), project("", "host/shop", "/b")
	_, err := s.Exec(t.Context(), `INSERT INTO sessions (id, project, status, client, connection, started_at, heartbeat_at, sealed) VALUES ('s', $1, 'active', '', '', 0, 0, $2)`, first, []byte{0})
	must(t, err)

	joined := project("", "host/shop", "/a")
	holders, err := Collect(t.Context(), s, Column[string], `SELECT project FROM sessions`)
	must(t, err)
	if first == second || joined != second || holders[0] != second {
		t.Fatalf("%s and %s joined as %s, and the row is with %s", first, second, joined, holders)
	}
	for _, id := range []string{project("x", "host/shop", "/a"), project("", "host/shop", "/b"), project("x", "", "/c")} {
		if id != joined {
			t.Errorf("with an id the project is %s, want %s", id, joined)
		}
	}
	if fork := project("y", "host/shop", "/a"); fork == joined || project("x", "host/shop", "/a") != joined {
		t.Error("two ids did not stay two projects")
	}
}

package store

import (
	"bytes"
	"context"
	"encoding/base64"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"abumi/internal/base/fault"
)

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

func TestExamineFindsDamageThatOpeningDoesNot(t *testing.T) {
	home := t.TempDir()
	s, err := Open(t.Context(), Options{Home: home})
	must(t, err)
	must(t, s.Examine(t.Context()))
	at, err := s.number(t.Context(), `SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = 'alerts'`)
	must(t, err)
	must(t, s.Close())
	data, err := os.ReadFile(s.Where())
	must(t, err)
	copy(data[at:], "no page of a table")
	must(t, os.WriteFile(s.Where(), data, 0o600))
	if err := open(t, Options{Home: home}).Examine(t.Context()); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
}

func TestAProcessInAHurryGivesUpOnAnotherWriter(t *testing.T) {
	home := t.TempDir()
	hurried := open(t, Options{Home: home, Hurry: time.Millisecond})
	must(t, open(t, Options{Home: home}).Write(t.Context(), func(context.Context) error {
		if err := hurried.Write(t.Context(), nothing); fault.KindOf(err) != fault.Unavailable {
			t.Errorf("a second writer got %v", err)
		}
		return nil
	}))
}

func TestTheFileOfEventsIsThereOnlyForAWatcherAndStaysSmall(t *testing.T) {
	s := open(t, Options{Home: t.TempDir()})
	file, p := sqliteFile{s}, Project{s, "p"}
	gone := func() bool { _, err := os.Stat(file.eventFile()); return err != nil }
	if must(t, p.Announce(t.Context(), Memory, "m")); !gone() {
		t.Fatal("there is a file with nobody watching")
	}
	offset := file.hearFrom(-1, func(Event) {})
	for range fullEventFile / 100 {
		must(t, p.Announce(t.Context(), Memory, strings.Repeat("m", 100)))
	}
	if !gone() {
		t.Fatal("the file grows without end")
	}
	var heard []Event
	if file.hearFrom(offset, func(e Event) { heard = append(heard, e) }); len(heard) != 1 || heard[0] != (Event{}) {
		t.Errorf("a watcher that fell behind heard %v", heard)
	}
}

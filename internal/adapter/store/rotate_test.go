package store

import (
	"bytes"
	"encoding/base64"
	"testing"
	"time"
)

func TestAnOldKeyAndAnOldCopyOpenNothingWrittenLater(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		o.Key, o.NewKey = base64.StdEncoding.EncodeToString(randomKey()), base64.StdEncoding.EncodeToString(randomKey())
		running, unaware := open(t, o), open(t, Options{Home: o.Home, URL: o.URL, Key: o.Key})
		leaked, before, digest := running.keys.Load(), running.SealBytes([]byte("before")), running.Digest("title")
		_, err := Rotate(t.Context(), o)
		must(t, err)

		after := open(t, Options{Home: o.Home, URL: o.URL, Key: o.NewKey})
		opens := func(s *Store, sealed []byte, want string) {
			t.Helper()
			if got, err := s.UnsealBytes(sealed); string(got) != want {
				t.Errorf("unsealed %q, want %q: %v", got, want, err)
			}
		}
		later := after.SealBytes([]byte("later"))
		opens(after, before, "before")
		opens(running, later, "later")
		opens(unaware, later, "")
		opens(after, unaware.SealBytes([]byte("meanwhile")), "meanwhile")
		for _, sealed := range [][]byte{later, running.SealBytes([]byte("later"))} {
			if _, ok := leaked.open(sealed); ok {
				t.Error("the old keyring opens what was sealed after the rotation")
			}
		}
		if after.Digest("title") != digest {
			t.Error("what was found by its digest no longer is")
		}
	})
}

func TestABackupFromBeforeARotationWasNoticedRestoresWhole(t *testing.T) {
	o := empty(t, SQLite)
	running := open(t, o)
	_, err := Rotate(t.Context(), o)
	must(t, err)
	later := open(t, o).SealBytes([]byte("later"))
	var backup bytes.Buffer
	copied, err := running.Backup(t.Context(), &backup, time.Now())
	must(t, err)

	target := empty(t, SQLite)
	_, err = Restore(t.Context(), target, Source{Reader: &backup, KeyFile: copied.Key.Source})
	must(t, err)
	restored := open(t, target)
	if got, err := restored.UnsealBytes(later); string(got) != "later" {
		t.Errorf("unsealed %q: %v", got, err)
	}
	if _, err := running.UnsealBytes(restored.SealBytes(nil)); err == nil {
		t.Error("the backup's key opens what the restored store seals under its own")
	}
}

func TestAProcessThatOutlastsRotationsNeverGoesBackToARetiredKey(t *testing.T) {
	o := empty(t, SQLite)
	running := open(t, o)
	rotated := func() *Store {
		_, err := Rotate(t.Context(), o)
		must(t, err)
		return open(t, o)
	}
	retired, latest := rotated(), rotated()
	for _, writer := range []*Store{latest, retired} {
		_, err := running.UnsealBytes(writer.SealBytes(nil))
		must(t, err)
	}
	if _, ok := retired.keys.Load().open(running.SealBytes(nil)); ok {
		t.Error("reading an older row made it seal under that row's key")
	}
}

func TestWhatWaitsOutsideOpensForAProcessThatHasNotNoticedARotation(t *testing.T) {
	o := empty(t, SQLite)
	running := open(t, o)
	before, err := OutsideCipher(o)
	must(t, err)
	_, err = Rotate(t.Context(), o)
	must(t, err)
	for _, c := range running.OutsideCiphers() {
		if _, err := c.Open(nil, nil, before.Seal(nil, nil, nil, nil), nil); err == nil {
			return
		}
	}
	t.Error("no cipher opens what was sealed under the earlier key")
}

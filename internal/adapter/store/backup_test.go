package store

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/base/fault"
)

// fill puts rows in every table, whatever its columns. The nth row of each has the same texts, which satisfies references.
func fill(t *testing.T, s *Store, rows int) {
	tables, err := s.tables(t.Context())
	must(t, err)
	must(t, s.Write(t.Context(), func(ctx context.Context) error {
		for _, table := range slices.DeleteFunc(tables, func(t table) bool { return bookkeeping(t.name) }) {
			for n := range rows {
				row := page{Table: table.name}
				for _, c := range table.columns {
					value := map[string]any{"TEXT": fmt.Sprint("plain-", n), "BIGINT": int64(n) << 40, "BOOLEAN": n%2 == 0, "BYTEA": bytes.Repeat([]byte{0, 255}, n*n)}[c.kind]
					if c.name == "meaning" && n%2 == 1 {
						value = nil
					}
					row.Columns, row.Values = append(row.Columns, c.name), append(row.Values, value)
				}
				statement, args := row.insert()
				_, err := s.Exec(ctx, statement, args...)
				must(t, err)
			}
		}
		return nil
	}))
}

// contents reads every row by other means than a backup does.
func contents(t *testing.T, s *Store) (all []string) {
	tables, err := s.tables(t.Context())
	must(t, err)
	for _, table := range slices.DeleteFunc(tables, func(t table) bool { return t.name == "keyring" }) {
		for _, c := range table.columns {
			column := quoted(c.name)
			if c.kind == "BOOLEAN" {
				column = `CASE WHEN ` + column + ` THEN 'yes' ELSE 'no' END`
			}
			must(t, s.Each(t.Context(), func(scan Scan) error {
				var (
					null  bool
					value []byte
				)
				err := scan(&null, &value)
				all = append(all, fmt.Sprintf("%s.%s %v %q", table.name, c.name, null, value))
				return err
			}, `SELECT `+column+` IS NULL, `+column+` FROM `+quoted(table.name)))
		}
	}
	slices.Sort(all)
	return all
}

// backUp returns a backup, and a file with its key.
func backUp(t *testing.T, s *Store) (backup []byte, keyFile string) {
	var out bytes.Buffer
	_, err := s.Backup(t.Context(), &out, time.Now())
	must(t, err)
	keyFile = filepath.Join(t.TempDir(), "key")
	must(t, s.keys.Load().user.writeTo(keyFile))
	return out.Bytes(), keyFile
}

func TestABackupRestoresIntoEitherDatabase(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		from := open(t, o)
		fill(t, from, 50)
		backup, key := backUp(t, from)
		if bytes.Contains(backup, []byte("plain-")) {
			t.Error("the backup is in the clear")
		}
		onBoth(t, func(t *testing.T, o Options) {
			if _, err := Restore(t.Context(), o, Source{Reader: bytes.NewReader(backup)}); err == nil || !strings.Contains(err.Error(), from.Key().Fingerprint) {
				t.Errorf("without its key: %v", err)
			}
			copied, err := Restore(t.Context(), o, Source{Reader: bytes.NewReader(backup), KeyFile: key})
			must(t, err)
			to := open(t, o)
			if diff := cmp.Diff(contents(t, from), contents(t, to)); diff != "" || copied.Rows["memories"] != 50 {
				t.Errorf("restored %v: %.2000s", copied.Rows, diff)
			}
			if _, err := to.UnsealBytes(from.SealBytes(nil)); err != nil || to.Digest("x") != from.Digest("x") || to.Key() == from.Key() {
				t.Errorf("the keys are wrong: %v", err)
			}
		})
	})
}

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(data []byte) (int, error) { return w(data) }

func TestABackupIsOfOneMomentAndHoldsUpNoWriter(t *testing.T) {
	onBoth(t, func(t *testing.T, o Options) {
		s := open(t, o)
		fill(t, s, 3)
		copied, err := s.Backup(t.Context(), writerFunc(func(data []byte) (int, error) {
			return len(data), s.Write(t.Context(), func(ctx context.Context) error {
				_, err := s.Exec(ctx, `DELETE FROM memories`)
				return err
			})
		}), time.Now())
		if counts := slices.Compact(slices.Collect(maps.Values(copied.Rows))); err != nil || !slices.Equal(counts, []int64{3}) {
			t.Errorf("copied %v, %v", copied.Rows, err)
		}
	})
}

func TestARestoreThatFailsChangesNothing(t *testing.T) {
	from := open(t, empty(t, SQLite))
	fill(t, from, 40)
	backup, key := backUp(t, from)
	const sealedChunk = chunkSize + 16
	flipped := bytes.Clone(backup)
	flipped[len(flipped)-100] ^= 1
	first, second := backup[headerSize:][:sealedChunk], backup[headerSize+sealedChunk:][:sealedChunk]
	damaged := map[string][]byte{
		"empty": nil, "header alone": backup[:headerSize], "cut between chunks": backup[:headerSize+2*sealedChunk], "a byte short": backup[:len(backup)-1],
		"a byte long": append(bytes.Clone(backup), 0), "a bit flipped": flipped,
		"reordered": slices.Concat(backup[:headerSize], second, first, backup[headerSize+2*sealedChunk:]),
	}
	onBoth(t, func(t *testing.T, o Options) {
		s := open(t, o)
		fill(t, s, 2)
		before := contents(t, s)
		refused := func(why string, data []byte, replace bool, want fault.Kind) {
			if _, err := Restore(t.Context(), o, Source{Reader: bytes.NewReader(data), KeyFile: key, Replace: replace}); fault.KindOf(err) != want {
				t.Errorf("%s: %v", why, err)
			}
		}
		refused("in use", backup, true, fault.Conflict)
		must(t, s.Close())
		refused("holds data", backup, false, fault.Conflict)
		for why, data := range damaged {
			refused(why, data, true, fault.Invalid)
		}
		s = open(t, o)
		if diff := cmp.Diff(before, contents(t, s)); diff != "" {
			t.Fatal(diff)
		}
		must(t, s.Close())
		_, err := Restore(t.Context(), o, Source{Reader: bytes.NewReader(backup), KeyFile: key, Replace: true})
		if must(t, err); !slices.Equal(contents(t, from), contents(t, open(t, o))) {
			t.Error("when told to, it did not replace the data")
		}
	})
}

func TestAnOlderBackupIsMigratedAndANewerRefused(t *testing.T) {
	o := empty(t, SQLite)
	old, err := connect(t.Context(), o, false)
	must(t, err)
	defer old.Close()
	all, err := migrationNames()
	must(t, err)
	must(t, old.apply(t.Context(), all[:5]))
	must(t, old.createKeys(t.Context()))
	_, err = old.Exec(t.Context(), `INSERT INTO sessions VALUES ('s', 'p', 'active', '', '', 7, 8, 'x'); INSERT INTO leases VALUES ('s', 'shop', TRUE)`)
	must(t, err)
	older, key := backUp(t, old)
	_, err = old.Exec(t.Context(), `INSERT INTO migrations VALUES ('9999_future.sql')`)
	must(t, err)
	newer, _ := backUp(t, old)

	onBoth(t, func(t *testing.T, o Options) {
		if _, err := Restore(t.Context(), o, Source{Reader: bytes.NewReader(newer), KeyFile: key}); err == nil || !strings.Contains(err.Error(), "newer abumi") {
			t.Errorf("a newer one gave %v", err)
		}
		_, err := Restore(t.Context(), o, Source{Reader: bytes.NewReader(older), KeyFile: key})
		must(t, err)
		if since, err := open(t, o).number(t.Context(), `SELECT since FROM leases WHERE project = 'p'`); since != 7 {
			t.Errorf("the lease was not migrated: %v", err)
		}
	})
}

func FuzzEnvelope(f *testing.F) {
	key := userKey{secret: make([]byte, keySize)}
	f.Add(uint32(0), uint32(0))
	f.Add(uint32(chunkSize), uint32(headerSize))
	f.Add(uint32(2*chunkSize), uint32(headerSize+chunkSize+16))
	f.Fuzz(func(t *testing.T, size, cut uint32) {
		var sealed bytes.Buffer
		plain := bytes.Repeat([]byte{7}, int(size%(3*chunkSize)))
		w, err := newSealer(&sealed, key)
		must(t, err)
		_, err = w.Write(plain)
		must(t, err)
		must(t, w.Close())
		for _, n := range []int{sealed.Len(), int(cut) % sealed.Len()} {
			var got []byte
			r, err := newOpener(bytes.NewReader(sealed.Bytes()[:n]), []userKey{key})
			if err == nil {
				got, err = io.ReadAll(r)
			}
			if whole := n == sealed.Len(); whole != (err == nil) || whole && !bytes.Equal(got, plain) {
				t.Errorf("%d of %d bytes gave %d, %v", n, sealed.Len(), len(got), err)
			}
		}
	})
}

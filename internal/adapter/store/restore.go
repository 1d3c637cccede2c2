package store

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"abumi/internal/base/fault"
)

// Source is a backup to restore.
type Source struct {
	io.Reader
	KeyFile string // holds the backup's key, if that is none of the store's own
	Replace bool   // whether to overwrite a store that holds data
}

// Restore makes the store what a backup holds, all or nothing, and brings it up to date.
// The store keeps its own key. No other process may have it open.
func Restore(ctx context.Context, o Options, from Source) (copied Copied, err error) {
	decoder, about, keys, err := from.open(o)
	if err != nil {
		return Copied{}, err
	}
	known, err := migrationNames()
	if err != nil {
		return Copied{}, err
	}
	later := slices.DeleteFunc(slices.Clone(known), func(name string) bool { return slices.Contains(about.Migrations, name) })
	if len(about.Migrations)+len(later) != len(known) {
		return Copied{}, fault.Invalid.Errorf("the backup was made by a newer abumi: upgrade this one")
	}
	s, err := connect(ctx, o, true)
	if err != nil {
		return Copied{}, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	copied = Copied{Store: s.where, TakenAt: about.TakenAt}
	err = s.Write(ctx, func(ctx context.Context) (err error) {
		if err := s.clear(ctx, from.Replace); err != nil {
			return err
		}
		if err := s.apply(ctx, about.Migrations); err != nil {
			return err
		}
		if copied.Rows, err = s.load(ctx, decoder); err != nil {
			return err
		}
		if err := s.apply(ctx, later); err != nil {
			return err
		}
		user, err := o.firstKey()
		if err != nil {
			return err
		}
		return s.putUnder(ctx, keys, user)
	})
	if err != nil {
		return Copied{}, err
	}
	copied.Key = s.Key()
	return copied, nil
}

func (from Source) open(o Options) (decoder *gob.Decoder, about manifest, _ *keyring, err error) {
	if _, err := o.key(); err != nil && o.Key != "" {
		return nil, about, nil, err
	}
	candidates := o.storeKeys()
	if from.KeyFile != "" {
		key, err := readKey(from.KeyFile)
		if err != nil {
			return nil, about, nil, fault.Invalid.Errorf("read the backup's key: %w", err)
		}
		candidates = append(candidates, key)
	}
	envelope, err := newOpener(from, candidates)
	if err != nil {
		return nil, about, nil, err
	}
	decoder = gob.NewDecoder(envelope)
	if err := decoder.Decode(&about); err != nil {
		return nil, about, nil, err
	}
	keys, err := newKeyring(envelope.key, about.DataKey)
	return decoder, about, keys, err
}

// clear drops every table.
func (s *Store) clear(ctx context.Context, evenData bool) error {
	if _, fresh, err := s.pending(ctx); err != nil || fresh {
		return err
	}
	tables, err := s.tables(ctx)
	if err != nil {
		return err
	}
	for _, t := range slices.Backward(tables) {
		if !evenData && !bookkeeping(t.name) && t.name != "project_names" {
			some, err := Collect(ctx, s, Column[int], `SELECT 1 FROM `+quoted(t.name)+` LIMIT 1`)
			if err != nil {
				return err
			}
			if len(some) > 0 {
				return fault.Conflict.Errorf("store %s is not empty, and a restore would erase all that it holds: back it up, and then add --force", s.where)
			}
		}
		if _, err := s.Exec(ctx, `DROP TABLE `+quoted(t.name)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) load(ctx context.Context, decoder *gob.Decoder) (map[string]int64, error) {
	rows := map[string]int64{}
	for {
		var next page
		switch err := decoder.Decode(&next); {
		case errors.Is(err, io.EOF):
			return rows, nil
		case err != nil:
			return nil, err
		}
		statement, args := next.insert()
		added, err := s.Exec(ctx, statement, args...)
		if err != nil {
			return nil, fmt.Errorf("restore %s: %w", next.Table, err)
		}
		rows[next.Table] += added
	}
}

func (p page) insert() (statement string, args Arguments) {
	var rows []string
	for values := range slices.Chunk(p.Values, max(1, len(p.Columns))) {
		for i, value := range values {
			if data, ok := value.([]byte); ok && data == nil {
				values[i] = []byte{} // gob makes an empty slice nil, which would be NULL
			}
		}
		rows = append(rows, List(&args, values))
	}
	return fmt.Sprintf(`INSERT INTO %s (%s) VALUES %s`, quoted(p.Table), quotedList(p.Columns), strings.Join(rows, ", ")), args
}

package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"

	"abumi/internal/base/fault"
)

// The store's text is sealed under a data key, which the table keyring holds sealed under the user's key.

// Key describes the user's key that opened the store.
func (s *Store) Key() KeyInfo { return s.user.info() }

// createKeys gives a new store its data key. The caller holds the write lock,
// so that no two processes each make a key file.
func (s *Store) createKeys(ctx context.Context, o Options, dataKey []byte) error {
	user, err := o.key()
	if errors.Is(err, fs.ErrNotExist) {
		user = userKey{secret: randomKey(), source: o.keyFile()}
		err = user.writeTo(user.source)
	}
	if err != nil {
		return err
	}
	if s.keys, err = deriveKeys(dataKey); err != nil {
		return err
	}
	s.user = user
	return s.wrap(ctx, user)
}

func (s *Store) wrap(ctx context.Context, user userKey) error {
	wrapper, err := newCipher(user.secret)
	if err != nil {
		return err
	}
	_, err = s.Exec(ctx, `INSERT INTO keyring (id, wrapped) VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET wrapped = $1`, wrapper.Seal(nil, nil, s.keys.data, nil))
	return err
}

// unlock opens the data key with the user's key, or with one that a rotation was putting in its place.
func (s *Store) unlock(ctx context.Context, o Options) error {
	var tried []byte
	for {
		wrapped, err := Collect(ctx, s, Column[[]byte], `SELECT wrapped FROM keyring WHERE id = 1`)
		if err != nil {
			return err
		}
		if len(wrapped) == 0 {
			return fault.Unavailable.Errorf("store %s has lost its data key: restore a backup", s.where)
		}
		user, err := o.key()
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if s.unwrap(user, wrapped[0]) {
			return nil
		}
		for _, spare := range o.spareKeys() {
			if s.unwrap(spare, wrapped[0]) {
				return nil
			}
		}
		switch {
		case !bytes.Equal(tried, wrapped[0]):
			tried = wrapped[0] // a rotation may have moved the key meanwhile
		case err != nil:
			return fault.Denied.Errorf("store %s is sealed and its key is missing: put back %s, or set %s to the key that it was made with", s.where, o.keyFile(), keyVariable)
		default:
			return fault.Denied.Errorf("the key in %s does not open store %s: use the key that the store was made with, or was last rotated to", user.source, s.where)
		}
	}
}

func (s *Store) unwrap(user userKey, wrapped []byte) bool {
	wrapper, err := newCipher(user.secret)
	if err != nil {
		return false
	}
	dataKey, err := wrapper.Open(nil, nil, wrapped, nil)
	if err != nil {
		return false
	}
	s.user = user
	s.keys, err = deriveKeys(dataKey)
	return err == nil
}

func randomKey() []byte {
	key := make([]byte, keySize)
	rand.Read(key)
	return key
}

package store

import (
	"bytes"
	"context"
	"crypto/cipher"
	"errors"
	"io/fs"

	"abumi/internal/base/fault"
)

// Key describes the user's key that opened the store.
func (s *Store) Key() KeyInfo { return s.keys.Load().user.info() }

// firstKey returns the user's key for a new store. The caller holds the write lock,
// so that no two processes each make a key file.
func (o Options) firstKey() (userKey, error) {
	user, err := o.key()
	if errors.Is(err, fs.ErrNotExist) {
		user = userKey{secret: randomKey(), source: o.keyFile()}
		err = user.writeTo(user.source)
	}
	return user, err
}

// createKeys gives a new store its data key.
func (s *Store) createKeys(ctx context.Context) error {
	user, err := s.options.firstKey()
	if err != nil {
		return err
	}
	keys, err := newKeyring(user, randomKey())
	if err != nil {
		return err
	}
	return s.putUnder(ctx, keys, user)
}

// putUnder makes a keyring the store's, under a user's key. It runs inside a Write.
func (s *Store) putUnder(ctx context.Context, keys *keyring, user userKey) error {
	keys, err := keys.under(user)
	if err != nil {
		return err
	}
	wrapped, err := keys.wrap()
	if err != nil {
		return err
	}
	s.keys.Store(keys)
	_, err = s.Exec(ctx, `INSERT INTO keyring (id, wrapped) VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET wrapped = $1`, wrapped)
	return err
}

// unlock opens the keyring with the user's key, or with one that a rotation was putting in its place.
func (s *Store) unlock(ctx context.Context) error {
	o := s.options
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
		keys := unwrap(wrapped[0], []userKey{user})
		if keys == nil {
			keys = unwrap(wrapped[0], o.spareKeys())
		}
		switch {
		case keys != nil:
			s.keys.Store(keys)
			return nil
		case !bytes.Equal(tried, wrapped[0]):
			tried = wrapped[0] // a rotation may have moved the key meanwhile
		case err != nil:
			return fault.Denied.Errorf("store %s is sealed and its key is missing: put back %s, or set %s to the key that it was made with", s.where, o.keyFile(), keyVariable)
		default:
			return fault.Denied.Errorf("the key in %s does not open store %s: use the key that the store was made with, or was last rotated to", user.source, s.where)
		}
	}
}

// OutsideCipher returns a cipher under the user's key for files that wait to go into the store,
// without opening the database. Until the store has been made, the error may be [io/fs.ErrNotExist].
func OutsideCipher(o Options) (cipher.AEAD, error) {
	user, err := o.key()
	if err != nil {
		return nil, err
	}
	return newCipher(user.trace())
}

// OutsideCiphers returns the [OutsideCipher] of each key that the store may have been under,
// also if it was rotated after this process opened it.
func (s *Store) OutsideCiphers() (ciphers []cipher.AEAD) {
	keys := s.keys.Load()
	traces := keys.traces()
	for _, user := range append(s.options.storeKeys(), keys.user) {
		traces = append(traces, user.trace())
	}
	for _, trace := range traces {
		if c, err := newCipher(trace); err == nil {
			ciphers = append(ciphers, c)
		}
	}
	return ciphers
}

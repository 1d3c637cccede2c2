package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"

	"abumi/internal/base/fault"
)

// Rotation says which key opens the store now, and which one its earlier backups need.
type Rotation struct {
	Store string  `json:"store"`
	New   KeyInfo `json:"key"`
	Old   KeyInfo `json:"oldKey,omitzero"` // none if the store had the new key already
}

// Rotate puts the store under a new key: [Options.NewKey], or for a store with a key file a random one.
// Only the keyring is written, in one commit. Processes that have the store open go on working if they can find the new key.
// Wherever it is killed, the same options still open the store.
func Rotate(ctx context.Context, o Options) (done Rotation, err error) {
	next := userKey{secret: randomKey()}
	if o.NewKey != "" {
		if next, err = parseKey(o.NewKey, newKeyVariable); err != nil {
			return Rotation{}, err
		}
	} else if o.Key != "" {
		return Rotation{}, fault.Invalid.Errorf("the key is in %s, which abumi cannot change: make a new one with `openssl rand -base64 32`, keep a copy, and give it in %s",
			keyVariable, newKeyVariable)
	}
	s, err := Open(ctx, o)
	if err != nil {
		return Rotation{}, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	err = s.Exclusively(ctx, "rotate", func() (err error) {
		if err := s.unlock(ctx); err != nil { // another rotation may have come first
			return err
		}
		done, err = s.rotate(ctx, next)
		return err
	})
	if err != nil {
		return Rotation{}, err
	}
	if err := s.engine.scrub(ctx, []string{"keyring"}); err != nil {
		return done, fmt.Errorf("the new key is in force, but the old one may still open a copy of the store's files: %w", err)
	}
	return done, nil
}

func (s *Store) rotate(ctx context.Context, next userKey) (Rotation, error) {
	o, keys := s.options, s.keys.Load()
	old, filed := keys.user, o.Key == ""
	if inFile, err := readKey(o.keyFile()); err == nil && o.URL == "" {
		given, _ := o.key()
		filed = filed || bytes.Equal(inFile.secret, given.secret) // processes without the variable read the file
	}
	beside := func(key userKey) string { return o.keyFile() + "." + key.info().Fingerprint }
	if filed {
		old.source, next.source = beside(old), o.keyFile()
		if err := errors.Join(old.writeTo(beside(old)), next.writeTo(beside(next))); err != nil {
			return Rotation{}, err
		}
	}
	if err := s.Write(ctx, func(ctx context.Context) error { return s.putUnder(ctx, keys, next) }); err != nil {
		return Rotation{}, err
	}
	if filed {
		if err := next.writeTo(o.keyFile()); err != nil {
			return Rotation{}, err
		}
		if err := os.Remove(beside(next)); err != nil {
			return Rotation{}, err
		}
	}
	done := Rotation{Store: s.where, New: next.info()}
	if !bytes.Equal(old.secret, next.secret) {
		done.Old = old.info()
	}
	return done, nil
}

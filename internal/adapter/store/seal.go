package store

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	jsonv2 "github.com/go-json-experiment/json"
	classic "github.com/go-json-experiment/json/v1"

	"abumi/internal/base/fault"
)

// SealBytes encrypts data with AES-GCM.
func (s *Store) SealBytes(data []byte) []byte {
	return s.keys.Load().ciphers[0].Seal(nil, nil, data, nil)
}

// UnsealBytes undoes [Store.SealBytes].
func (s *Store) UnsealBytes(sealed []byte) ([]byte, error) {
	keys := s.keys.Load()
	if data, ok := keys.open(sealed); ok {
		return data, nil
	}
	// The key may have been rotated since the store was opened. A query may be under way, so the
	// database cannot be asked, but a cipher that opens the row is one that the store has come under.
	for _, user := range s.options.storeKeys() {
		if later, err := keys.under(user); err == nil {
			if data, ok := later.open(sealed); ok {
				if !s.options.setAside(user) { // or an older row would bring a retired key back
					s.keys.CompareAndSwap(keys, later)
				}
				return data, nil
			}
		}
	}
	return nil, fault.Unavailable.Errorf("store %s holds a row that cannot be unsealed: if its key was rotated, start this process with the new one; or else restore a backup", s.where)
}

// Seal encrypts a value as JSON, for a sealed column. Remove secrets from its text first.
func (s *Store) Seal(value any) ([]byte, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("seal: %w", err)
	}
	return s.SealBytes(data), nil
}

// Unseal undoes [Store.Seal].
func (s *Store) Unseal(sealed []byte, value any) error {
	data, err := s.UnsealBytes(sealed)
	if err != nil {
		return err
	}
	// Without a first pass to check the syntax, it takes half the time.
	return jsonv2.Unmarshal(data, value, classic.DefaultOptionsV1(), classic.ReportErrorsWithLegacySemantics(false))
}

// Unsealed reads a row whose one column is a sealed value, for [Collect].
func Unsealed[T any](s *Store) func(Scan) (T, error) {
	return func(scan Scan) (value T, err error) {
		sealed, err := Column[[]byte](scan)
		if err == nil {
			err = s.Unseal(sealed, &value)
		}
		return value, err
	}
}

// Digest returns a keyed hash of the parts, by which equal text can be found without showing it.
func (s *Store) Digest(parts ...string) string {
	mac := hmac.New(sha256.New, s.keys.Load().digest)
	for _, part := range parts {
		fmt.Fprintf(mac, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

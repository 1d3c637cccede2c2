package store

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"abumi/internal/base/fault"
)

// keys are derived from the data key, one for each use.
type keys struct {
	data   []byte
	cipher cipher.AEAD
	digest []byte
}

func deriveKeys(dataKey []byte) (keys, error) {
	derived, err := hkdf.Expand(sha256.New, dataKey, "abumi store", 2*keySize)
	if err != nil {
		return keys{}, err
	}
	aead, err := newCipher(derived[:keySize])
	return keys{data: dataKey, cipher: aead, digest: derived[keySize:]}, err
}

func newCipher(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// SealBytes encrypts data with AES-GCM.
func (s *Store) SealBytes(data []byte) []byte { return s.keys.cipher.Seal(nil, nil, data, nil) }

// UnsealBytes undoes [Store.SealBytes].
func (s *Store) UnsealBytes(sealed []byte) ([]byte, error) {
	data, err := s.keys.cipher.Open(nil, nil, sealed, nil)
	if err != nil {
		return nil, fault.Unavailable.Errorf("store %s holds a damaged row: restore a backup", s.where)
	}
	return data, nil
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
	return json.Unmarshal(data, value)
}

// Digest returns a keyed hash of the parts, by which equal text can be found without showing it.
func (s *Store) Digest(parts ...string) string {
	mac := hmac.New(sha256.New, s.keys.digest)
	for _, part := range parts {
		fmt.Fprintf(mac, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

package store

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"slices"
)

// keyring is all that opens a store's text. The table of that name holds its secrets, sealed under the user's key.
//
// A new store seals under its random data key alone. Each user's key that it then comes under brings a cipher
// that takes both, so that an old key and an old copy open nothing written later. A keyring never changes.
type keyring struct {
	user    userKey
	secrets []byte        // the data key, and then the [userKey.trace] of each user's key, the latest last
	ciphers []cipher.AEAD // the one that seals, and then the earlier ones
	digest  []byte
}

func newKeyring(user userKey, secrets []byte) (*keyring, error) {
	derived, err := hkdf.Expand(sha256.New, secrets[:keySize], "abumi store", 2*keySize)
	if err != nil {
		return nil, err
	}
	first, err := newCipher(derived[:keySize])
	if err != nil {
		return nil, err
	}
	k := &keyring{user: user, secrets: secrets, ciphers: []cipher.AEAD{first}, digest: derived[keySize:]}
	for _, trace := range k.traces() {
		key, err := hkdf.Key(sha256.New, secrets[:keySize], trace, "abumi store", keySize)
		if err != nil {
			return nil, err
		}
		later, err := newCipher(key)
		if err != nil {
			return nil, err
		}
		k.ciphers = slices.Insert(k.ciphers, 0, later)
	}
	return k, nil
}

func (k *keyring) traces() [][]byte {
	return slices.Collect(slices.Chunk(k.secrets[keySize:], keySize))
}

// under returns the keyring as it is once the store has come under another user's key.
func (k *keyring) under(next userKey) (*keyring, error) {
	if bytes.Equal(next.secret, k.user.secret) {
		return newKeyring(next, k.secrets)
	}
	secrets := k.secrets
	if len(k.traces()) == 0 {
		secrets = slices.Concat(secrets, k.user.trace()) // for [Store.OutsideCiphers]
	}
	return newKeyring(next, slices.Concat(secrets, next.trace()))
}

func (k *keyring) open(sealed []byte) (data []byte, ok bool) {
	for _, c := range k.ciphers {
		if data, err := c.Open(nil, nil, sealed, nil); err == nil {
			return data, true
		}
	}
	return nil, false
}

// wrap returns the secrets sealed under the user's key.
func (k *keyring) wrap() ([]byte, error) {
	wrapper, err := newCipher(k.user.secret)
	if err != nil {
		return nil, err
	}
	return wrapper.Seal(nil, nil, k.secrets, nil), nil
}

// unwrap undoes [keyring.wrap] with the first of the keys that fits, or returns nil.
func unwrap(wrapped []byte, keys []userKey) *keyring {
	for _, user := range keys {
		wrapper, err := newCipher(user.secret)
		if err != nil {
			continue
		}
		if secrets, err := wrapper.Open(nil, nil, wrapped, nil); err == nil {
			k, _ := newKeyring(user, secrets) // nil if it fails
			return k
		}
	}
	return nil
}

func newCipher(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func randomKey() []byte {
	key := make([]byte, keySize)
	rand.Read(key)
	return key
}

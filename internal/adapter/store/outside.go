package store

import (
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
)

// OutsideCipher returns a cipher under the user's key for files that wait to go into the store,
// without opening the database. Until the store has been made, the error may be [io/fs.ErrNotExist].
func OutsideCipher(o Options) (cipher.AEAD, error) {
	user, err := o.key()
	if err != nil {
		return nil, err
	}
	return user.outside()
}

// EarlierOutsideCiphers returns those under the keys that a rotation has left in the home folder.
func EarlierOutsideCiphers(o Options) (ciphers []cipher.AEAD) {
	for _, key := range o.keysInFiles() {
		if c, err := key.outside(); err == nil {
			ciphers = append(ciphers, c)
		}
	}
	return ciphers
}

func (k userKey) outside() (cipher.AEAD, error) {
	derived, err := hkdf.Expand(sha256.New, k.secret, "abumi outside", keySize)
	if err != nil {
		return nil, err
	}
	return newCipher(derived)
}

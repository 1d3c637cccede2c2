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
	derived, err := hkdf.Expand(sha256.New, user.secret, "abumi outside", keySize)
	if err != nil {
		return nil, err
	}
	return newCipher(derived)
}

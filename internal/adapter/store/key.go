package store

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/natefinch/atomic"

	"abumi/internal/base/fault"
)

const (
	keySize = 32
	keyFile = "key"
)

// keySource is where the user's key comes from.
type keySource struct{ given, file string }

func (k keySource) String() string {
	if k.given != "" {
		return "ABUMI_ENCRYPTION_KEY"
	}
	return k.file
}

func (k keySource) read() ([]byte, error) {
	encoded := k.given
	if encoded == "" {
		data, err := os.ReadFile(k.file)
		if err != nil {
			return nil, err
		}
		encoded = string(data)
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded))
	if err != nil || len(key) != keySize {
		return nil, fault.Invalid.Errorf("%s does not hold a key: it must be %d bytes in base64, as `openssl rand -base64 32` prints", k, keySize)
	}
	return key, nil
}

// createKeys gives a new store its data key. The caller holds the write lock,
// so that no two processes each make a key file.
func (s *Store) createKeys(ctx context.Context, source keySource) error {
	userKey, err := source.read()
	if errors.Is(err, fs.ErrNotExist) {
		userKey = randomKey()
		// A new file is written with mode 0600.
		err = atomic.WriteFile(source.file, strings.NewReader(base64.StdEncoding.EncodeToString(userKey)+"\n"))
	}
	if err != nil {
		return err
	}
	dataKey := randomKey()
	if s.keys, err = deriveKeys(dataKey); err != nil {
		return err
	}
	wrapper, err := newCipher(userKey)
	if err != nil {
		return err
	}
	_, err = s.Exec(ctx, `INSERT INTO keyring (id, wrapped) VALUES (1, $1)`, wrapper.Seal(nil, nil, dataKey, nil))
	return err
}

func (s *Store) unlock(ctx context.Context, source keySource) error {
	userKey, err := source.read()
	if errors.Is(err, fs.ErrNotExist) {
		return fault.Denied.Errorf("store %s is sealed and its key is missing: put back %s, or set ABUMI_ENCRYPTION_KEY to the key that it was made with", s.where, source.file)
	}
	if err != nil {
		return err
	}
	wrapped, err := Collect(ctx, s, Column[[]byte], `SELECT wrapped FROM keyring WHERE id = 1`)
	if err != nil {
		return err
	}
	if len(wrapped) == 0 {
		return fault.Unavailable.Errorf("store %s has lost its data key: put back a copy of the file", s.where)
	}
	wrapper, err := newCipher(userKey)
	if err != nil {
		return err
	}
	dataKey, err := wrapper.Open(nil, nil, wrapped[0], nil)
	if err != nil {
		return fault.Denied.Errorf("the key in %s does not open store %s: use the key that the store was made with", source, s.where)
	}
	s.keys, err = deriveKeys(dataKey)
	return err
}

func randomKey() []byte {
	key := make([]byte, keySize)
	rand.Read(key)
	return key
}

package store

import (
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/base/wholefile"
)

const (
	keySize         = 32
	fingerprintSize = 8
	keyFile         = "key"
	keyVariable     = "ABUMI_ENCRYPTION_KEY"
	newKeyVariable  = "ABUMI_NEW_ENCRYPTION_KEY"
)

// KeyInfo names a key without giving it away.
type KeyInfo struct {
	Source      string `json:"source"` // a file or a variable
	Fingerprint string `json:"fingerprint"`
}

// userKey is a key that the user keeps.
type userKey struct {
	secret []byte
	source string
}

func (k userKey) fingerprint() []byte {
	sum := sha256.Sum256(append([]byte("abumi key fingerprint\x00"), k.secret...))
	return sum[:fingerprintSize]
}

// trace is a key that follows from the user's, and does not give it away.
func (k userKey) trace() []byte {
	derived, _ := hkdf.Expand(sha256.New, k.secret, "abumi outside", keySize) // only a length can be wrong
	return derived
}

func (k userKey) info() KeyInfo { return KeyInfo{k.source, hex.EncodeToString(k.fingerprint())} }

func parseKey(encoded, source string) (userKey, error) {
	secret, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded))
	if err != nil || len(secret) != keySize {
		return userKey{}, fault.Invalid.Errorf("%s does not hold a key: it must be %d bytes in base64, as `openssl rand -base64 32` prints", source, keySize)
	}
	return userKey{secret, source}, nil
}

func readKey(path string) (userKey, error) {
	const farTooLong = 4 << 10
	file, err := os.Open(path)
	if err != nil {
		return userKey{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, farTooLong))
	if err != nil {
		return userKey{}, err
	}
	return parseKey(string(text.Decode(data)), path)
}

// writeTo returns once the key is on the disk, in a file that has mode 0600 if it is new.
func (k userKey) writeTo(path string) error {
	if err := wholefile.Write(path, strings.NewReader(base64.StdEncoding.EncodeToString(k.secret)+"\n"), 0o600); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync() // not every system can
		return folder.Close()
	}
	return nil
}

func (o Options) keyFile() string { return filepath.Join(o.Home, keyFile) }

// key returns the user's key: the one given, or else the one in the file.
func (o Options) key() (userKey, error) {
	if o.Key != "" {
		return parseKey(o.Key, keyVariable)
	}
	return readKey(o.keyFile())
}

// spareKeys returns the keys that a rotation may have moved the store to.
func (o Options) spareKeys() (keys []userKey) {
	if key, err := parseKey(o.NewKey, newKeyVariable); err == nil {
		keys = append(keys, key)
	}
	if o.Key == "" {
		keys = append(keys, o.keysInFiles()...)
	}
	return keys
}

// storeKeys returns every key at hand that the store may be or have been under.
func (o Options) storeKeys() (keys []userKey) {
	for source, encoded := range map[string]string{keyVariable: o.Key, newKeyVariable: o.NewKey} {
		if key, err := parseKey(encoded, source); err == nil {
			keys = append(keys, key)
		}
	}
	return append(keys, o.keysInFiles()...)
}

// setAside reports whether a key was read from a file that a rotation left beside the key file.
func (o Options) setAside(key userKey) bool { return strings.HasPrefix(key.source, o.keyFile()+".") }

// keysInFiles returns the key file's key, and those that rotations left beside it.
func (o Options) keysInFiles() (keys []userKey) {
	entries, _ := os.ReadDir(o.Home)
	for _, entry := range entries {
		if entry.Name() == keyFile || strings.HasPrefix(entry.Name(), keyFile+".") {
			if key, err := readKey(filepath.Join(o.Home, entry.Name())); err == nil {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

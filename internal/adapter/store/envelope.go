package store

import (
	"bufio"
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"abumi/internal/base/fault"
)

// A backup is a header and then chunks sealed with AES-GCM, under a key derived from the user's
// key and the whole header. A chunk's nonce is its number and whether it is the last, so none can
// be changed, moved, added or dropped unnoticed, and the end cannot be cut off.
const (
	// BackupMagic is how every backup starts.
	BackupMagic = "abumi backup 1\n"

	headerSize = len(BackupMagic) + fingerprintSize + keySize // the rest is random
	chunkSize  = 64 << 10
)

type chunkCipher struct {
	aead   cipher.AEAD
	number uint64
}

func newChunkCipher(key userKey, header []byte) (*chunkCipher, error) {
	derived, err := hkdf.Key(sha256.New, key.secret, header, "abumi backup", keySize)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived)
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCM(block)
	return &chunkCipher{aead: aead}, err
}

func (c *chunkCipher) nextNonce(last bool) []byte {
	nonce := make([]byte, c.aead.NonceSize())
	binary.BigEndian.PutUint64(nonce, c.number)
	if c.number++; last {
		nonce[len(nonce)-1] = 1
	}
	return nonce
}

// sealer encrypts what is written to it. Without Close, the result cannot be read.
type sealer struct {
	*chunkCipher
	out   io.Writer
	chunk []byte
}

func newSealer(out io.Writer, key userKey) (*sealer, error) {
	header := slices.Concat([]byte(BackupMagic), key.fingerprint(), randomKey())
	c, err := newChunkCipher(key, header)
	if err == nil {
		_, err = out.Write(header)
	}
	return &sealer{chunkCipher: c, out: out}, err
}

func (s *sealer) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		if len(s.chunk) == chunkSize {
			if err := s.flush(false); err != nil {
				return 0, err
			}
		}
		n := min(len(rest), chunkSize-len(s.chunk))
		s.chunk, rest = append(s.chunk, rest[:n]...), rest[n:]
	}
	return len(data), nil
}

func (s *sealer) Close() error { return s.flush(true) }

func (s *sealer) flush(last bool) error {
	sealed := s.aead.Seal(s.chunk[:0], s.nextNonce(last), s.chunk, nil)
	_, err := s.out.Write(sealed)
	s.chunk = sealed[:0]
	return err
}

// opener undoes a [sealer]. It gives only bytes that it has checked, and io.EOF only at the true end.
type opener struct {
	*chunkCipher
	key           userKey
	in            *bufio.Reader
	buffer, chunk []byte
	ended         bool
}

// newOpener picks among the keys by the fingerprint in the header.
func newOpener(in io.Reader, keys []userKey) (*opener, error) {
	header := make([]byte, headerSize)
	if _, err := io.ReadFull(in, header); err != nil || !bytes.HasPrefix(header, []byte(BackupMagic)) {
		return nil, fault.Invalid.Errorf("this is not a backup that this abumi can read: give a file that `abumi backup` wrote")
	}
	fingerprint := header[len(BackupMagic):][:fingerprintSize]
	i := slices.IndexFunc(keys, func(key userKey) bool { return bytes.Equal(key.fingerprint(), fingerprint) })
	if i < 0 {
		return nil, fault.Denied.Errorf("the backup needs the key with the fingerprint %x, which is not here: give it with --key-file", fingerprint)
	}
	c, err := newChunkCipher(keys[i], header)
	if err != nil {
		return nil, err
	}
	return &opener{chunkCipher: c, key: keys[i], in: bufio.NewReader(in), buffer: make([]byte, chunkSize+c.aead.Overhead())}, nil
}

func (o *opener) Read(data []byte) (int, error) {
	for len(o.chunk) == 0 {
		if o.ended {
			return 0, io.EOF
		}
		if err := o.fill(); err != nil {
			return 0, err
		}
	}
	n := copy(data, o.chunk)
	o.chunk = o.chunk[n:]
	return n, nil
}

func (o *opener) fill() error {
	n, err := io.ReadFull(o.in, o.buffer)
	if err == nil {
		_, err = o.in.Peek(1)
	}
	last := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	if err != nil && !last {
		return err
	}
	if o.chunk, err = o.aead.Open(o.buffer[:0], o.nextNonce(last), o.buffer[:n], nil); err != nil {
		return fault.Invalid.Errorf("the backup is damaged or cut short: use another copy")
	}
	o.ended = last
	return nil
}

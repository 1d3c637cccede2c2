package adr

import (
	"crypto/sha256"
	"fmt"

	"abumi/internal/core/tree"
)

// Digest returns a hash of the names and the content of the log's files. Reading them costs far less than parsing them.
func (l *Log) Digest() (string, error) {
	s, err := l.shelf()
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	for _, f := range s.files {
		data, _, err := tree.ReadInto(l.tree, f.path, nil, maxFileSize)
		fmt.Fprintf(hash, "%q %d %v\n", f.path, len(data), err)
		hash.Write(data)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}

package checkpoint

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/base/cachefile"
	"abumi/internal/base/digest"
	"abumi/internal/base/text"
	"abumi/internal/core/graph"
	"abumi/internal/core/policy"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// KeyFile holds, in abumi's home, the key of the fingerprints. Without it a cache tells nothing of a file.
const KeyFile = "key.fingerprints"

// How much is fingerprinted. What lies beyond is still held back by its path.
const (
	mostOfFile = 4 << 20
	mostInAll  = 32 << 20
)

// fingerprint reads the project's confidential files, or takes what the cache has of them.
func fingerprint(p *project.Project, marking policy.Policy) (*prints, error) {
	secret := printKey(p)
	key, err := aes.NewCipher(secret)
	if err != nil {
		return nil, err
	}
	globs := marking.Marked()
	inputs := append(text.Strings(globs), marking.Marking())
	// Agents with markings of their own keep their own fingerprints.
	name := "confidential-" + digest.Hex(strings.Join(inputs, "\n"), 4)
	sorted, err := project.Derive(p, name, fmt.Sprintf("%x", sha256.Sum256(secret)), func(t tree.Tree) ([]byte, error) {
		return printsOf(t, key, filesUnder(t, ".", globs, marking.Confidential)), nil
	})
	return &prints{key, sorted}, err
}

func printKey(p *project.Project) []byte {
	type kept struct{}
	return project.Keep(p.Host, kept{}, func() []byte {
		const size = 16
		home, err := p.Home()
		file := filepath.Join(home, KeyFile)
		if key, _ := os.ReadFile(file); err == nil && len(key) == size {
			return key
		}
		key := make([]byte, size)
		if _, _ = rand.Read(key); err == nil { // it never fails
			_ = cachefile.Write(file, key) // a key that is lost costs only time
		}
		return key
	})
}

func printsOf(t tree.Tree, key cipher.Block, files []string) []byte {
	var hashes []uint64
	var scratch [aes.BlockSize]byte
	left := mostInAll
	for _, file := range files {
		if left <= 0 {
			break
		}
		data := text.View(tree.Head(t, file, mostOfFile)) // what cannot be read here cannot have been quoted from here
		if bytes.IndexByte(data, 0) >= 0 {
			continue
		}
		left -= len(data)
		lengths := []int{figuresRun, proseRun}
		if graph.LanguageOf(file) != nil {
			lengths = []int{codeRun}
		}
		l := lettersOf(string(data))
		for _, length := range lengths {
			l.runs(length, func(from int) { hashes = append(hashes, hash(key, &scratch, l.folded[from:from+length])) })
		}
	}
	slices.Sort(hashes)
	var sorted []byte
	for _, h := range slices.Compact(hashes) {
		sorted = binary.BigEndian.AppendUint64(sorted, h)
	}
	return sorted
}

// Package compiled keeps the record's files in decoded form, since reading a
// large model's YAML would take the hook longer than all its other work.
//
// An entry is keyed by the file's content and by the build that decoded it, so it
// can never be stale. One that is damaged or cannot be written is done without.
package compiled

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"net/url"
	"os"
	"path/filepath"
	"reflect"

	"abumi/internal/base/cachefile"
	"abumi/internal/base/diag"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/graph"
	"abumi/internal/core/tree"
)

// In returns a decoder that keeps its entries in a worktree's cache folder, one for each file.
func In(cacheDir string) tree.Decoder {
	return func(path string, data []byte, out any, mistakes *diag.List) bool {
		if cacheDir == "" || len(data) == 0 || graph.Build() == "" {
			return yamlfile.Decode(path, data, out, mistakes)
		}
		value := reflect.ValueOf(out).Elem()
		file, key := filepath.Join(cacheDir, "record", url.PathEscape(path)), keyOf(path, data, value.Type())
		if body, ok := load(file, key); ok {
			(&reader{rest: body}).value(value)
			return true
		}
		before := len(*mistakes)
		legible := yamlfile.Decode(path, data, out, mistakes)
		if legible && len(*mistakes) == before {
			entry := appendValue(key, value)
			_ = cachefile.Write(file, binary.LittleEndian.AppendUint32(entry, crc32.ChecksumIEEE(entry)))
		}
		return legible
	}
}

func keyOf(path string, data []byte, t reflect.Type) []byte {
	sum := sha256.New()
	fmt.Fprintf(sum, "%s\x00%s\x00%s\x00", graph.Build(), path, t.String())
	sum.Write(data)
	return sum.Sum(nil)
}

// load returns the encoded value of an entry that is whole and has this key.
func load(file string, key []byte) (string, bool) {
	entry, _ := os.ReadFile(file)
	end := len(entry) - crc32.Size
	if end < len(key) || !bytes.HasPrefix(entry, key) || crc32.ChecksumIEEE(entry[:end]) != binary.LittleEndian.Uint32(entry[end:]) {
		return "", false
	}
	return string(entry[len(key):end]), true
}

package project

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"hash/crc32"
	"os"
	"path/filepath"

	"abumi/internal/base/cachefile"
	"abumi/internal/core/graph"
)

// CacheFile is the path of one gob-encoded value in a worktree's cache, or "" for none. It can only
// save time: one that is damaged or from another build counts as missing, and one that cannot be
// written is done without. It is not sealed, so it may hold only what the worktree shows anyway.
type CacheFile string

// CacheFile returns the worktree's cache file of that name.
func (p *Project) CacheFile(name string) CacheFile { return cacheFileIn(p.CacheDir(), name) }

func cacheFileIn(dir, name string) CacheFile {
	if dir != "" && graph.Build() != "" {
		return CacheFile(filepath.Join(dir, name))
	}
	return ""
}

// Load decodes the file into value, and reports whether it could.
func (f CacheFile) Load(value any) bool {
	data, _ := os.ReadFile(string(f))
	n := len(data) - crc32.Size
	if n < 0 || checksum(data[:n]) != binary.LittleEndian.Uint32(data[n:]) {
		return false
	}
	return gob.NewDecoder(bytes.NewReader(data[:n])).Decode(value) == nil
}

// Save replaces the file.
func (f CacheFile) Save(value any) {
	var data bytes.Buffer
	if f != "" && gob.NewEncoder(&data).Encode(value) == nil {
		_ = cachefile.Write(string(f), binary.LittleEndian.AppendUint32(data.Bytes(), checksum(data.Bytes())))
	}
}

// checksum starts from the build's identity, so that another build's file looks damaged.
func checksum(data []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(graph.Build())), crc32.IEEETable, data)
}

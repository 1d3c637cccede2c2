package graph

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"unsafe"

	"abumi/internal/base/cachefile"
	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// cache keeps the summaries of each language in one file: the identity of the
// program that wrote it, the entries in order of path, and a checksum.
//
// It can only save time. A file that is damaged, from another build or out of
// reach counts as empty, and one that cannot be written is done without.
type cache struct {
	dir string
	// settled says whether any later write to a file is sure to change its stamp.
	settled func(tree.Stamp) bool
}

// entry is one file's summary, still encoded, with the stamp that it holds for.
type entry struct {
	stamp tree.Stamp
	body  string
}

func (c cache) usable() bool { return c.dir != "" && Build() != "" }

func (c cache) file(l *scan.Language) string { return filepath.Join(c.dir, "imports-"+l.Name) }

// load returns the stored entry of each source, or the zero entry. sources is in order of path.
func (c cache) load(l *scan.Language, sources []*source) []entry {
	entries := make([]entry, len(sources))
	if !c.usable() {
		return entries
	}
	data, _ := os.ReadFile(c.file(l))
	n := len(data) - crc32.Size
	if n < 0 || crc32.ChecksumIEEE(data[:n]) != binary.LittleEndian.Uint32(data[n:]) {
		return entries
	}
	d := decoder{rest: unsafe.String(unsafe.SliceData(data), n)} // nothing writes to data again
	if d.string() != Build() {
		return entries
	}
	for i := 0; d.rest != ""; {
		path, e := d.string(), entry{stamp: d.stamp(), body: d.string()}
		for i < len(sources) && sources[i].file.Path < path {
			i++
		}
		if i < len(sources) && sources[i].file.Path == path {
			entries[i] = e
		}
	}
	return entries
}

// save stores the sources, if any is worth storing that has no entry yet.
func (c cache) save(l *scan.Language, sources []*source, entries []entry) {
	storable := func(s *source) bool { return s.stamp != tree.Stamp{} && c.settled(s.stamp) }
	news, room := false, 0
	for i, s := range sources {
		news = news || entries[i].body == "" && storable(s)
		room += 64 + len(s.file.Path) + 48*len(s.facts.Imports) + 64*len(s.facts.Defines) // a guess, which saves growing
	}
	if !news || !c.usable() {
		return
	}
	out := appendString(make([]byte, 0, room), Build())
	var body []byte
	for i, s := range sources {
		if e := entries[i]; e.body != "" {
			out = appendString(appendStamp(appendString(out, s.file.Path), e.stamp), e.body)
		} else if storable(s) {
			body = appendSummary(body[:0], &s.summary)
			out = appendString(appendStamp(appendString(out, s.file.Path), s.stamp), body)
		}
	}
	_ = cachefile.Write(c.file(l), binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(out))) // see the type's comment
}

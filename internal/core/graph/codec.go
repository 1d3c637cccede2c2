package graph

import (
	"encoding/binary"

	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// The cache's encoding is varints and counted strings. Decoded strings are slices
// of the one that holds the whole file, so a summary costs about one allocation.

func appendNumber(b []byte, n int) []byte { return binary.AppendUvarint(b, uint64(n)) }

func appendString[S string | []byte](b []byte, s S) []byte {
	return append(appendNumber(b, len(s)), s...)
}

func appendStrings(b []byte, list []string) []byte {
	b = appendNumber(b, len(list))
	for _, s := range list {
		b = appendString(b, s)
	}
	return b
}

func appendBool(b []byte, v bool) []byte {
	if v {
		return append(b, 1)
	}
	return append(b, 0)
}

func appendStamp(b []byte, s tree.Stamp) []byte {
	for _, n := range [...]uint64{uint64(s.Size), uint64(s.Modified), uint64(s.Changed), s.Inode} {
		b = binary.AppendUvarint(b, n)
	}
	return b
}

func appendSummary(b []byte, s *summary) []byte {
	b = appendString(appendBool(appendBool(b, s.generated), s.waivers), s.skipped)
	b = appendStrings(appendString(b, s.facts.Package), s.facts.Defines)
	names := 0
	for i := range s.facts.Imports {
		names += len(s.facts.Imports[i].Names)
	}
	b = appendNumber(appendNumber(b, names), len(s.facts.Imports))
	for i := range s.facts.Imports {
		imp := &s.facts.Imports[i]
		b = appendStrings(appendString(b, imp.Spec), imp.Names)
		b = appendNumber(appendNumber(b, imp.Line), imp.Column)
		b = appendNumber(appendString(b, string(imp.Kind)), int(imp.Form))
	}
	return b
}

func decodeSummary(body string) (s summary, ok bool) {
	d := decoder{rest: body}
	s.generated, s.waivers, s.skipped = d.number() == 1, d.number() == 1, d.string()
	s.facts.Package, s.facts.Defines = d.string(), d.strings()
	d.spare = make([]string, d.count())
	if n := d.count(); n > 0 {
		s.facts.Imports = make([]scan.Import, n)
	}
	for i := range s.facts.Imports {
		s.facts.Imports[i] = scan.Import{
			Spec: d.string(), Names: d.strings(), Line: int(d.number()), Column: int(d.number()),
			Kind: scan.Kind(d.string()), Form: uint8(d.number()),
		}
	}
	return s, !d.failed && d.rest == ""
}

// decoder gives zero values once its input has failed it.
type decoder struct {
	rest   string
	spare  []string // room for the lists to come
	failed bool
}

func (d *decoder) number() uint64 {
	var n uint64
	for i := 0; i < len(d.rest) && i < binary.MaxVarintLen64; i++ {
		n |= uint64(d.rest[i]&0x7f) << (7 * i)
		if d.rest[i] < 0x80 {
			d.rest = d.rest[i+1:]
			return n
		}
	}
	d.rest, d.failed = "", true
	return 0
}

// count reads the number of things that follow, each of which takes at least a byte.
func (d *decoder) count() int {
	n := d.number()
	if n > uint64(len(d.rest)) {
		d.rest, d.failed = "", true
		return 0
	}
	return int(n)
}

func (d *decoder) string() string {
	n := d.count()
	s := d.rest[:n]
	d.rest = d.rest[n:]
	return s
}

func (d *decoder) strings() []string {
	n := d.count()
	if n == 0 {
		return nil
	}
	if n > len(d.spare) {
		d.spare = make([]string, n)
	}
	list := d.spare[:n:n]
	d.spare = d.spare[n:]
	for i := range list {
		list[i] = d.string()
	}
	return list
}

func (d *decoder) stamp() tree.Stamp {
	return tree.Stamp{Size: int64(d.number()), Modified: int64(d.number()), Changed: int64(d.number()), Inode: d.number()}
}

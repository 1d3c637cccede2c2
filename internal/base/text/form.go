package text

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
)

// Form is how a file was saved: its byte order mark and its line ends.
type Form struct {
	mark    string
	lineEnd string // "" if it is a line feed, or the file mixes them
}

const (
	markUTF8    = "\xef\xbb\xbf"
	markUTF16LE = "\xff\xfe"
	markUTF16BE = "\xfe\xff"
)

// Open is [Decode] for a file that is to be written back. If all its lines end alike, they end in a line feed.
func Open(data []byte) (string, Form) {
	var f Form
	for _, mark := range []string{markUTF8, markUTF16LE, markUTF16BE} {
		if bytes.HasPrefix(data, []byte(mark)) {
			f.mark = mark
		}
	}
	s := string(Decode(data))
	switch feeds := strings.Count(s, "\n"); {
	case !strings.Contains(s, "\r"), feeds != strings.Count(s, "\r\n"):
		return s, f
	case feeds == 0:
		f.lineEnd = "\r"
	default:
		f.lineEnd = "\r\n"
	}
	return strings.ReplaceAll(s, f.lineEnd, "\n"), f
}

// Encode undoes [Open].
func (f Form) Encode(s string) []byte {
	if f.lineEnd != "" {
		s = strings.ReplaceAll(s, "\n", f.lineEnd)
	}
	data := []byte(f.mark)
	var order binary.AppendByteOrder
	switch f.mark {
	case markUTF16LE:
		order = binary.LittleEndian
	case markUTF16BE:
		order = binary.BigEndian
	default:
		return append(data, s...)
	}
	for _, unit := range utf16.Encode([]rune(s)) {
		data = order.AppendUint16(data, unit)
	}
	return data
}

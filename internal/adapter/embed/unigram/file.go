package unigram

import (
	"encoding/binary"
	"errors"
	"math"

	"abumi/internal/adapter/embed/huge"
)

// The fields of a model file, which is a protocol buffer, that encoding needs.
const (
	modelPiece      = 1
	modelNormalizer = 3
	pieceText       = 1
	pieceScore      = 2
	pieceKind       = 3 // absent from, or kindNormal for, a piece that text can spell
	kindNormal      = 1
	normalizerRules = 2
)

var errDamaged = errors.New("not a SentencePiece model")

// Parse returns the tokenizer in the content of a .model file, which it keeps.
func Parse(file []byte) (*Tokenizer, error) {
	const bytesPerPiece = 20 // about
	t := &Tokenizer{file: file, pieces: huge.Slice[piece](len(file) / bytesPerPiece)[:0]}
	ok := t.eachField(0, len(file), func(number uint64, start, end int) bool {
		switch number {
		case modelPiece:
			return t.readPiece(start, end)
		case modelNormalizer:
			return t.readNormalizer(start, end)
		}
		return true
	})
	if !ok || len(t.pieces) == 0 {
		return nil, errDamaged
	}
	t.index()
	return t, nil
}

func (t *Tokenizer) readPiece(start, end int) bool {
	var p piece
	spelled := len(t.pieces) != Unknown
	ok := t.eachField(start, end, func(number uint64, start, end int) bool {
		switch {
		case number == pieceText:
			p.start, p.end = uint32(start), uint32(end)
		case number == pieceScore && end-start == 4:
			p.score = math.Float32frombits(binary.LittleEndian.Uint32(t.file[start:]))
		case number == pieceKind && end > start && t.file[start] != kindNormal:
			spelled = false
		}
		return true
	})
	if !spelled {
		p = piece{}
	}
	t.pieces = append(t.pieces, p)
	return ok
}

func (t *Tokenizer) readNormalizer(start, end int) bool {
	return t.eachField(start, end, func(number uint64, start, end int) (ok bool) {
		if number != normalizerRules {
			return true
		}
		t.rules, ok = parseRules(t.file[start:end])
		return ok
	})
}

// eachField visits where the value of each field of the message at file[start:end] lies, and
// reports whether the message and every visit were sound.
func (t *Tokenizer) eachField(start, end int, visit func(number uint64, start, end int) bool) bool {
	const varint, delimited, fixed32 = 0, 2, 5
	for start < end {
		key, n := binary.Uvarint(t.file[start:end])
		if n <= 0 {
			return false
		}
		start += n
		size := uint64(4)
		if kind := key & 7; kind != fixed32 {
			if size, n = binary.Uvarint(t.file[start:end]); n <= 0 || kind != varint && kind != delimited {
				return false
			}
			if kind == varint {
				size = uint64(n)
			} else {
				start += n
			}
		}
		if size > uint64(end-start) || !visit(key>>3, start, start+int(size)) {
			return false
		}
		start += int(size)
	}
	return true
}

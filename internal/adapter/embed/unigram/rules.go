package unigram

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"
)

// wordStart stands for the space before a word, in the vocabulary and in normalised text.
const wordStart = "▁"

// rules are a model's replacements of characters, such as of ｱ by ア: a double-array trie whose
// leaves point at NUL-terminated strings.
type rules struct {
	trie, replacements []byte
}

func parseRules(data []byte) (rules, bool) {
	if len(data) == 0 {
		return rules{}, true
	}
	if len(data) < 4 || uint64(binary.LittleEndian.Uint32(data)) > uint64(len(data)-4) {
		return rules{}, false
	}
	end := 4 + binary.LittleEndian.Uint32(data)
	return rules{trie: data[4:end], replacements: data[end:]}, true
}

// apply returns text with the replacements made and a wordStart before each word in place of
// any spaces. It stops once it has limit bytes.
func (r rules) apply(text string, limit int) []byte {
	var normal []byte
	atStart := true
	for len(text) > 0 && len(normal) < limit {
		replacement, size := r.longestMatch(text)
		if size == 0 {
			var char rune
			char, size = utf8.DecodeRuneInString(text)
			replacement = utf8.AppendRune(nil, char)
		}
		for _, b := range replacement {
			if b != ' ' && atStart {
				normal = append(normal, wordStart...)
			}
			if atStart = b == ' '; !atStart {
				normal = append(normal, b)
			}
		}
		text = text[size:]
	}
	return normal
}

// longestMatch returns the replacement for the first size bytes of text; size is 0 if there is none.
func (r rules) longestMatch(text string) (replacement []byte, size int) {
	at := r.unit(0).offset()
	for i := 0; i < len(text) && text[i] != 0; i++ {
		at ^= uint32(text[i])
		u := r.unit(at)
		if u.label() != uint32(text[i]) {
			break
		}
		at ^= u.offset()
		if start := int(r.unit(at).value()); u.hasLeaf() && start < len(r.replacements) {
			replacement, _, _ = bytes.Cut(r.replacements[start:], []byte{0})
			size = i + 1
		}
	}
	return replacement, size
}

// unit is one packed node of the trie. Past the end there are empty ones.
type unit uint32

func (r rules) unit(at uint32) unit {
	if uint64(at) >= uint64(len(r.trie)/4) {
		return 0
	}
	return unit(binary.LittleEndian.Uint32(r.trie[4*at:]))
}

func (u unit) hasLeaf() bool  { return u&(1<<8) != 0 }
func (u unit) value() uint32  { return uint32(u) &^ (1 << 31) }
func (u unit) label() uint32  { return uint32(u) & (1<<31 | 0xff) }
func (u unit) offset() uint32 { return uint32(u>>10) << (u & (1 << 9) >> 6) }

package memory

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/domain/project/search"
)

// card is what the index needs of a memory. It has a binary form because a
// process reads every card when it first searches.
type card struct {
	kind    Kind
	ignored bool
	trusted bool   // verified
	touched int64  // Unix milliseconds
	pins    string // its elements, with a space between
	words   search.Bag
}

func cardOf(r *row) card {
	return card{
		kind: r.Kind, ignored: r.Ignored, trusted: r.Verified != nil, touched: r.touched().UnixMilli(),
		pins: strings.Join(r.Elements, " "), words: r.words(),
	}
}

func (r *row) words() search.Bag { return search.Analyze(r.fields()...) }

func (r *row) fields() []search.Field {
	return []search.Field{
		{Text: r.Title, Weight: 2},
		{Text: r.Content},
		{Text: strings.Join(r.Keywords, "\n"), Weight: 2},
		{Text: strings.Join(r.Files, "\n"), Weight: 0.25},
	}
}

// passage is the text whose meaning stands for the memory.
func (r *row) passage() string {
	const longest = 2000 // past what a sentence model reads
	parts := []string{r.Title, text.Clip(r.Content, longest), strings.Join(r.Keywords, ", ")}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "\n")
}

const (
	flagIgnored = 1 << iota
	flagTrusted
)

// cardHeader is the size of the flags, the time, and the lengths of the kind and the pins.
const cardHeader = 1 + 8 + 1 + 4

func (c card) encode() []byte {
	var flags byte
	if c.ignored {
		flags |= flagIgnored
	}
	if c.trusted {
		flags |= flagTrusted
	}
	data := binary.LittleEndian.AppendUint64([]byte{flags}, uint64(c.touched))
	data = binary.LittleEndian.AppendUint32(append(data, byte(len(c.kind))), uint32(len(c.pins)))
	return slices.Concat(data, []byte(c.kind), []byte(c.pins), c.words)
}

var errDamagedCard = errors.New("the memory index is damaged: run `abumi memory reindex`")

func decodeCard(data []byte) (card, error) {
	if len(data) < cardHeader {
		return card{}, errDamagedCard
	}
	kindSize, pinsSize, rest := int(data[9]), int(binary.LittleEndian.Uint32(data[10:])), data[cardHeader:]
	if pinsSize < 0 || pinsSize > len(rest)-kindSize {
		return card{}, errDamagedCard
	}
	return card{
		ignored: data[0]&flagIgnored != 0, trusted: data[0]&flagTrusted != 0, touched: int64(binary.LittleEndian.Uint64(data[1:])),
		kind: Kind(rest[:kindSize]), pins: string(rest[kindSize:][:pinsSize]), words: rest[kindSize+pinsSize:],
	}, nil
}

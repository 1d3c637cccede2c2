package brief

import (
	"encoding/json"
	"unicode/utf8"
)

// Budget is the most tokens that a briefing takes, as Markdown or as JSON.
const Budget = 2000

// frame is what the headings, keys and cautions around the items cost.
const frame = 200

// Tokens estimates a text's length for a model, on the high side: ids and
// paths take a token for three characters, and Japanese more than one for each.
func Tokens(s string) int {
	thirds := 0
	for _, r := range s {
		switch utf8.RuneLen(r) {
		case 1:
			thirds++
		case utf8.UTFMax: // emoji and rare ideographs are spelled out byte by byte
			thirds += 9
		default:
			thirds += 4
		}
	}
	return (thirds + 2) / 3
}

// cost counts an item as JSON, which is longer than its line of Markdown.
func cost(item any) int {
	data, _ := json.Marshal(item) // plain structs of strings
	return Tokens(string(data)) + 1
}

// within keeps the head of each list, taking from the lists in turn, so that no
// long list crowds out another.
func (b Briefing) within(tokens int) Briefing {
	left := tokens - frame - cost(b.Notices)
	lists := []*list{listOf(b.Elements), listOf(b.Rules), listOf(b.Decisions), listOf(b.Memories), listOf(b.Files)}
	for grew := true; grew; {
		grew = false
		for _, l := range lists {
			if l.kept < l.length && l.cost(l.kept) <= left {
				left -= l.cost(l.kept)
				l.kept, grew = l.kept+1, true
			}
		}
	}
	b.Elements, b.Omitted.Elements = cut(b.Elements, lists[0])
	b.Rules, b.Omitted.Rules = cut(b.Rules, lists[1])
	b.Decisions, b.Omitted.Decisions = cut(b.Decisions, lists[2])
	b.Memories, b.Omitted.Memories = cut(b.Memories, lists[3])
	b.Files, _ = cut(b.Files, lists[4])
	return b
}

type list struct {
	length, kept int
	cost         func(i int) int
}

func listOf[T any](items []T) *list {
	return &list{length: len(items), cost: func(i int) int { return cost(items[i]) }}
}

func cut[T any](items []T, l *list) (kept []T, omitted int) {
	return items[:l.kept], l.length - l.kept
}

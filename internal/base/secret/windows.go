package secret

import (
	"strings"
	"sync"
)

// How far a match may lie from its hint. Past reach it holds no white space, unless its format is wide.
const (
	lead  = 48
	reach = 16
)

// window is a stretch of a text in which one format may have matches.
type window struct{ start, end int }

// hint leads to a format, by its place in [formats].
type hint struct {
	word   string
	format int
}

// index finds all hints in one pass, by their first three bytes.
type index struct {
	bucketOf [1 << 12]uint8 // 0 for none
	buckets  [][]hint
}

// slot hashes three bytes, whatever their letter case.
func slot(a, b, c byte) uint32 {
	return (uint32(a) | uint32(b)<<8 | uint32(c)<<16 | 0x202020) * 0x9e3779b1 >> 20
}

var hints = sync.OnceValue(func() *index {
	x := &index{buckets: make([][]hint, 1, 128)}
	for i, f := range formats() {
		for word := range strings.SplitSeq(f.hints, "|") {
			bucket := &x.bucketOf[slot(word[0], word[1], word[2])]
			if *bucket == 0 {
				*bucket, x.buckets = uint8(len(x.buckets)), append(x.buckets, nil)
			}
			x.buckets[*bucket] = append(x.buckets[*bucket], hint{word, i})
		}
	}
	return x
})

// windowsOf returns, for each format, the stretches of s around its hints: in order and apart, so
// that no byte is searched twice. It returns nil for a text without any.
func windowsOf(s string) (windows [][]window) {
	x, all := hints(), formats()
	for i := 0; i+2 < len(s); i++ {
		bucket := x.bucketOf[slot(s[i], s[i+1], s[i+2])]
		if bucket == 0 {
			continue
		}
		for _, h := range x.buckets[bucket] {
			end, f := i+len(h.word), &all[h.format]
			if end > len(s) || !strings.EqualFold(s[i:end], h.word) || f.named && !assigns(s[end:]) {
				continue
			}
			if windows == nil {
				windows = make([][]window, len(all))
			}
			if f.wide {
				end = len(s)
			}
			windows[h.format] = widened(windows[h.format], s, window{max(i-lead, 0), min(end+reach, len(s))})
		}
	}
	return windows
}

// widened adds w to the windows, taking in what follows it up to the first white space.
func widened(windows []window, s string, w window) []window {
	if last := len(windows) - 1; last >= 0 && w.start <= windows[last].end {
		if w.end < windows[last].end {
			return windows
		}
		windows, w.start = windows[:last], windows[last].start
	}
	if space := strings.IndexAny(s[w.end:], " \n"); space >= 0 {
		return append(windows, window{w.start, w.end + space + 1})
	}
	return append(windows, window{w.start, len(s)})
}

// assigns reports whether the text after a name may start as [assigned] does.
func assigns(rest string) bool {
	rest = strings.TrimLeft(rest[:min(len(rest), reach)], "\"' \t\r\n\f")
	return rest != "" && (rest[0] == ':' || rest[0] == '=' || strings.HasPrefix(rest, "：") || strings.HasPrefix(rest, "は")) ||
		strings.EqualFold(rest[:min(len(rest), 2)], "is")
}

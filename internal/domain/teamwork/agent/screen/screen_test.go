package screen

import (
	"strings"
	"testing"
)

func TestMask(t *testing.T) {
	s := New()
	s.Forbid("The launch code is X7-Q9 for ParseOrder.\nNobody should hear about the merger.\nblue whale\n")
	s.Forbid("zebra")
	s.Forbid("合併は来年の春に完了する。")
	s.Allow("func ParseOrder()")
	for text, want := range map[string]string{
		"It said x7-q9.":                      "It said [WITHHELD].",
		"**should hear\n> about THE** thing":  "**[WITHHELD]\n** thing",
		`{"a":"so\nX7-Q9\n"}`:                 `{"a":"so\n[WITHHELD]\n"}`,
		"a zebra, a Blue Whale and a whale":   "a [WITHHELD], a [WITHHELD] and a whale",
		"You should call ParseOrder for code": "You should call ParseOrder for code",
		"see key-X7-Q9-old and path/X7-Q9":    "see key-[WITHHELD]-old and path/[WITHHELD]",
		"彼は、合併は来年の春に完了すると言った":                 "彼は、[WITHHELD]すると言った",
	} {
		if got := s.Mask(text); got != want {
			t.Errorf("%q is masked as %q, want %q", text, got, want)
		}
	}
}

func FuzzMask(f *testing.F) {
	f.Add("one two three four", "zero one two\nthree four\\n five")
	f.Fuzz(func(t *testing.T, forbidden, text string) {
		s := New()
		s.Forbid(forbidden)
		if masked := s.Mask(text); strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Errorf("%q has other lines than %q", masked, text)
		}
		if s.Allow(text); s.Mask(text) != text {
			t.Errorf("%q is allowed, and masked", text)
		}
	})
}

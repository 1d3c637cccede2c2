package unigram_test

import (
	"strings"
	"testing"

	"abumi/internal/adapter/embed/embedtest"
	"abumi/internal/adapter/embed/unigram"
)

func TestEncode(t *testing.T) {
	pieces := strings.Fields("▁ ▁rate ▁lim iting ▁limi ting t i n g ing 制限 制 < s >")
	tokenizer, err := unigram.Parse(embedtest.Vocabulary(pieces...))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"rate limiting":             "▁rate ▁lim iting", // not the longest piece first
		"  rate \t\t rate ":         "▁rate ▁rate",
		"制限制":                       "▁ 制限 制",
		"rate🙂🙂\xff\x00ing":         "▁rate ? ing",
		"<s>":                       "▁ < s >",
		"":                          "",
		strings.Repeat("rate ", 99): "▁rate ▁rate ▁rate ▁rate ▁rate",
	} {
		var got []string
		for _, id := range tokenizer.Encode(text, 5) {
			if id == unigram.Unknown {
				got = append(got, "?")
			} else {
				got = append(got, pieces[id-3])
			}
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("Encode(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestParseRefusesOtherFiles(t *testing.T) {
	for _, file := range []string{"", "<html>Not found</html>", string(embedtest.Vocabulary("a")[:20])} {
		if _, err := unigram.Parse([]byte(file)); err == nil {
			t.Errorf("Parse(%q) succeeded", file)
		}
	}
}

func FuzzEncode(f *testing.F) {
	f.Add(embedtest.Vocabulary("▁a", "b", "制"), "a\tb制")
	f.Fuzz(func(t *testing.T, file []byte, text string) {
		if tokenizer, err := unigram.Parse(file); err == nil {
			if ids := tokenizer.Encode(text, 8); len(ids) > 8 {
				t.Errorf("%d ids, want at most 8", len(ids))
			}
		}
	})
}

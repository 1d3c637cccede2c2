package search

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

func TestGlossaryIsWellFormed(t *testing.T) {
	seen := map[string]bool{}
	for line := range strings.Lines(glossaryText()) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		phrases := strings.Split(strings.Replace(line, " | ", ", ", 1), ", ")
		if seen[phrases[0]] {
			t.Errorf("two concepts are called %q", phrases[0])
		}
		seen[phrases[0]] = true
		for i, phrase := range phrases {
			if phrase == "" || phrase != strings.ToLower(norm.NFKC.String(phrase)) || strings.ContainsAny(phrase, ",|") || slices.Index(phrases, phrase) < i {
				t.Errorf("concept %q: the phrase %q is empty, repeated or not in plain lower case", phrases[0], phrase)
			}
		}
	}
}

func TestTopics(t *testing.T) {
	for _, c := range []struct {
		query, concept string
		want           bool
	}{
		{"RateLimiters", "rate limit", true},
		{"it retried", "retry", true},
		{"cancelled", "cancel", true},
		{"crashes", "crash", true},
		{"contains", "container", false},
		{"products", "production", false},
		{"ﾒﾓﾘﾘｰｸ", "memory leak", true},
		{"エラーログ", "log", true},
		{"ログイン", "log", false},
		{"ブロック", "lock", false},
	} {
		got := slices.ContainsFunc(topics(c.query), func(t topic) bool { return t.concept.term[1:] == c.concept })
		if got != c.want {
			t.Errorf("%q is about %s: %v, want %v", c.query, c.concept, got, c.want)
		}
	}
}

func TestExplainAddsOnlyToAShortQueryThatNamesAConcept(t *testing.T) {
	if got := explain("レート制限"); !strings.HasPrefix(got, "レート制限: rate limit, ") {
		t.Errorf("explain = %q", got)
	}
	for _, query := range []string{"zebra", "file", "rate limit one two three four five six"} {
		if got := explain(query); got != query {
			t.Errorf("explain(%q) = %q", query, got)
		}
	}
}

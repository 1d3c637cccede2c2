package search_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/domain/project/search"
)

func TestAStoredIndexMatchesAndGrowsAsItsOriginal(t *testing.T) {
	var (
		a            search.Analyzer
		first, again search.Index[string]
	)
	for _, text := range []string{"rate_limit exceeded", "gone", "RateLimit", "rate of tax", "limit"} {
		first.Put(text, search.Document{Words: a.AnalyzeCode(text)})
	}
	first.Remove("gone")
	data, err := first.GobEncode()
	if err == nil {
		err = again.GobDecode(data)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, x := range []*search.Index[string]{&first, &again} {
		x.Put("later", search.Document{Words: a.AnalyzeCode("tax limit rate exceeded")})
	}
	query := a.AnalyzeCode("rateLimit gone")
	got := maps.Collect(again.Matches(query))
	if diff := cmp.Diff(maps.Collect(first.Matches(query)), got); diff != "" {
		t.Error(diff)
	}
	if len(got) != 5 || got["rate_limit exceeded"].Held != got["RateLimit"].Held || got["later"].Held >= got["RateLimit"].Held {
		t.Errorf("an identifier should count whole in either style: %v", got)
	}
}

func TestEnglish(t *testing.T) {
	if got := search.English("APIのレート制限"); !strings.HasPrefix(got, "API rate limit") {
		t.Errorf("got %q", got)
	}
	if got := search.English("rate limit"); got != "" {
		t.Errorf("English is put into %q", got)
	}
}

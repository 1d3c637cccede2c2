package search_test

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"abumi/internal/base/vector"
	"abumi/internal/domain/project/search"
)

type query = search.Query[string]

// embed is a model that knows one thing that the glossary does not: a puppy is a dog.
func embed(_ context.Context, texts []string) ([]vector.Vector, error) {
	var vectors []vector.Vector
	for _, text := range texts {
		values := make([]float32, 256)
		for _, term := range search.Terms(strings.ReplaceAll(text, "puppy", "dog")) {
			random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(term))), 0))
			for i := range values {
				values[i] += float32(random.NormFloat64())
			}
		}
		vectors = append(vectors, vector.New(values))
	}
	return vectors, nil
}

func words(text string) search.Document {
	return search.Document{Words: search.Analyze(search.Field{Text: text})}
}

func embedded(text string) search.Document {
	vectors, _ := embed(context.Background(), []string{text})
	return search.Document{Words: words(text).Words, Vector: vectors[0]}
}

func indexOf(document func(string) search.Document, texts ...string) *search.Index[string] {
	index := new(search.Index[string])
	for _, text := range texts {
		index.Put(text, document(text))
	}
	return index
}

func meant(t *testing.T, text string) query {
	meaning, err := search.NewReader(embed).Read(t.Context(), text)
	if err != nil {
		t.Fatal(err)
	}
	return query{Text: text, Meaning: meaning}
}

func wantRelevant(t *testing.T, hits []search.Hit[string], want ...string) {
	t.Helper()
	var got []string
	for _, hit := range hits {
		if hit.Score >= search.Relevant {
			got = append(got, hit.Key)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("relevant: %q, want %q; hits: %v", got, want, hits)
	}
}

func TestWordsAndTheGlossaryFindWithoutAModel(t *testing.T) {
	const (
		throttle = "The gateway throttles each client."
		login    = "ログインは三回で止まる"
		logs     = "ログは圧縮する"
		parser   = "parseInvoiceTotal drops the sign."
	)
	index := indexOf(words, throttle, login, logs, parser, "避免死锁", "")
	for text, want := range map[string][]string{
		"invoice totals": {parser},
		"rate limiting":  {throttle},
		"レート制限":          {throttle},
		"authentication": {login},
		"logging":        {logs},
		"锁":              {"避免死锁"},
		"banana bread":   nil,
		"the":            nil,
		"":               nil,
		"bake bread, whisk cream, peel plums, slice pears, greet client": nil,
	} {
		t.Run(text, func(t *testing.T) { wantRelevant(t, index.Search(query{Text: text}), want...) })
	}
}

func TestMeaningFindsWhatSharesNoWord(t *testing.T) {
	for _, others := range []int{0, 300} {
		index := indexOf(embedded, "The dog sleeps.")
		for i := range others {
			text := fmt.Sprintf("w%d x%d y%d", i, i, i)
			index.Put(text, embedded(text))
		}
		wantRelevant(t, index.Search(meant(t, "puppy")), "The dog sleeps.")
		wantRelevant(t, index.Search(query{Text: "puppy"}))
		wantRelevant(t, index.Search(meant(t, "banana")))
	}
}

func TestWordsCountWhateverTheVector(t *testing.T) {
	index := indexOf(embedded, "zebra", "okapi")
	index.Put("not yet embedded", words("E4012 again"))
	index.Put("misunderstood", search.Document{Words: words("E4012 again").Words, Vector: embedded("zebra").Vector})
	wantRelevant(t, index.Search(meant(t, "E4012")), "not yet embedded", "misunderstood")

	index.SetVector("not yet embedded", embedded("dog").Vector)
	wantRelevant(t, index.Search(meant(t, "puppy")), "not yet embedded")
}

func TestReaderTriesAgainAfterAFailure(t *testing.T) {
	failure := errors.New("no answer")
	reader := search.NewReader(func(ctx context.Context, texts []string) ([]vector.Vector, error) {
		vectors, _ := embed(ctx, texts)
		return vectors, failure
	})
	if _, err := reader.Read(t.Context(), "puppy"); !errors.Is(err, failure) {
		t.Fatalf("Read: %v, want %v", err, failure)
	}
	failure = nil
	meaning, err := reader.Read(t.Context(), "puppy")
	if err != nil {
		t.Fatal(err)
	}
	wantRelevant(t, indexOf(embedded, "dog", "cat").Search(query{Text: "puppy", Meaning: meaning}), "dog")
}

func TestAHeavierFieldRanksHigher(t *testing.T) {
	var index search.Index[string]
	index.Put("title", search.Document{Words: search.Analyze(search.Field{Text: "zebra", Weight: 3}, search.Field{Text: "okapi"})})
	index.Put("body", search.Document{Words: search.Analyze(search.Field{Text: "okapi", Weight: 3}, search.Field{Text: "zebra"})})
	wantRelevant(t, index.Search(query{Text: "zebra"}), "title", "body")
}

func TestSimilar(t *testing.T) {
	const known = "The cache keeps prices for 30 seconds."
	index := indexOf(embedded, known, "The cache lives in Redis.", "dog")
	changed := words("The cache keeps prices for 60 seconds.")
	wantRelevant(t, index.Similar(changed, 5, nil), known)
	wantRelevant(t, index.Similar(changed, 5, func(key string) bool { return key != known }))
	wantRelevant(t, index.Similar(embedded("puppy"), 5, nil), "dog")
	wantRelevant(t, index.Similar(words(""), 5, nil))
}

func TestAChangedIndexAnswersAsAFreshOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := strings.Fields("retry cache zebra okapi throttle 再試行 dog invoice")
	phrase := func() (s string) {
		for range 1 + random.IntN(5) {
			s += vocabulary[random.IntN(len(vocabulary))] + " "
		}
		return s
	}
	var changed search.Index[string]
	var order []string
	docs := map[string]search.Document{}
	for range 400 {
		key := fmt.Sprint(random.IntN(30))
		order = slices.DeleteFunc(order, func(k string) bool { return k == key })
		if random.IntN(3) == 0 {
			changed.Remove(key)
		} else {
			docs[key], order = embedded(phrase()), append(order, key)
			changed.Put(key, docs[key])
		}
		fresh := indexOf(func(key string) search.Document { return docs[key] }, order...)
		q := meant(t, phrase())
		want := slices.DeleteFunc(fresh.Search(q), func(h search.Hit[string]) bool { return h.Key < "15" })
		q.Limit, q.Filter = 3, func(key string) bool { return key >= "15" }
		if got := changed.Search(q); changed.Len() != len(order) || !slices.Equal(got, want[:min(3, len(want))]) {
			t.Fatalf("%q: %v, want the first 3 of %v", q.Text, got, want)
		}
	}
}

func FuzzSearch(f *testing.F) {
	f.Add("parseHTTPRequest retried ログイン", []byte(words("cache").Words))
	f.Fuzz(func(t *testing.T, text string, stored []byte) {
		doc := words(text)
		if !doc.Words.Current() || search.Bag(nil).Current() {
			t.Error("a new bag must be current, and an empty one not")
		}
		var index search.Index[string]
		index.Put("text", doc)
		if hits := index.Search(query{Text: text}); len(search.Terms(text)) > 0 && (len(hits) != 1 || hits[0].Score < search.Relevant) {
			t.Errorf("%q does not find itself: %v", text, hits)
		}
		index.Put("damaged", search.Document{Words: stored, Vector: stored})
		for _, hit := range index.Search(query{Text: text}) {
			if math.IsNaN(hit.Score) || hit.Score < 0 || hit.Score > 1 {
				t.Errorf("score %v", hit.Score)
			}
		}
	})
}

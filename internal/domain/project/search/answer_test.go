package search_test

import (
	"context"
	"fmt"
	"testing"

	"abumi/internal/base/vector"
	"abumi/internal/domain/project/search"
)

// axes returns a vector whose first dimensions are these. The last stands for everything else.
func axes(values ...float32) vector.Vector {
	return vector.New(append(values, make([]float32, 5-len(values))...))
}

// pointing returns a query that means v, to a model for which all other texts are alike.
func pointing(t *testing.T, text string, v vector.Vector) query {
	meaning, err := search.NewReader(func(_ context.Context, texts []string) (vectors []vector.Vector, _ error) {
		for i, other := range texts {
			if vectors = append(vectors, axes(0, 0, 0, float32(i%2*2-1), 1)); other == text {
				vectors[i] = v
			}
		}
		return vectors, nil
	}).Read(t.Context(), text)
	if err != nil {
		t.Fatal(err)
	}
	return query{Text: text, Meaning: meaning}
}

func TestTheClosestAreShownOnlyWhenNothingConvinces(t *testing.T) {
	var index search.Index[string]
	index.Put("near", search.Document{Words: words("okapi").Words, Vector: axes(0.4, 1, 0, 0, 0.2)})
	index.Put("far", search.Document{Words: words("quokka").Words, Vector: axes(0, 1, 0, 0, 0.2)})
	answer := func(v vector.Vector) (shown string) {
		for _, hit := range index.Answer(pointing(t, "zebra", v)) {
			shown += fmt.Sprint(hit.Key, " ", hit.Loose, ";")
		}
		return shown
	}
	if got := answer(axes(1, 0, 0, 0.8, 0.2)); got != "near true;" {
		t.Errorf("a paraphrase is answered with %q", got)
	}
	if got := answer(axes(0, 0, 1, 0.8, 0.2)); got != "" {
		t.Errorf("another subject is answered with %q", got)
	}
	index.Put("exact", words("zebra"))
	if got := answer(axes(1, 0, 0, 0.8, 0.2)); got != "exact false;" {
		t.Errorf("beside a convincing hit the answer is %q", got)
	}
}

func TestACrowdOfLikeNotesDoesNotHideTheOneThatDiffers(t *testing.T) {
	var index search.Index[string]
	index.Put("answer", search.Document{Vector: axes(0.4, 0, 1)})
	for i := range 500 {
		index.Put(fmt.Sprint(i), search.Document{Vector: axes(float32(i%50)/100, 1)})
	}
	if hits := index.Search(pointing(t, "zebra", axes(1))); hits[0].Key != "answer" {
		t.Errorf("the best hit is %v", hits[0])
	}
}

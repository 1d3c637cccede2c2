package traces

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/adapter/trace"
)

func TestBreakdown(t *testing.T) {
	got := breakDown([]stretch{
		{-1, between, 0, 1000},
		{0, trace.Dispatch, 100, 900},
		{1, trace.Model, 200, 400}, {1, trace.Model, 200, 400}, // side by side, counted once
		{1, trace.ToolWait, 400, 500}, {1, trace.Model, 450, 500}, // these share 50
		{1, trace.Person, 500, 800}, {1, trace.Policy, 600, 620}, // work goes before waiting
	})
	want := Breakdown{Total: 1000, Between: 200, Person: 280, Layers: []Share{
		{trace.Dispatch, 200}, {trace.Model, 225}, {trace.ToolWait, 75}, {trace.Policy, 20},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// The spans need not lie within their parents, since two machines' clocks differ.
func TestAnyBreakdownAddsUpAndGivesNoLayerMoreThanItWasOpen(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		total := 1 + random.Int64N(300)
		stretches := []stretch{{-1, between, 0, total}}
		open := map[trace.Layer]map[int64]bool{}
		for i := range random.IntN(30) {
			a, b, layer := random.Int64N(total+1), random.Int64N(total+1), trace.Layers()[random.IntN(len(trace.Layers()))]
			stretches = append(stretches, stretch{random.IntN(i + 1), layer, min(a, b), max(a, b)})
			for at := min(a, b); at < max(a, b); at++ {
				for _, l := range []trace.Layer{layer, "any"} {
					if open[l] == nil {
						open[l] = map[int64]bool{}
					}
					open[l][at] = true
				}
			}
		}
		b := breakDown(stretches)
		sum := b.Between
		for _, share := range append(b.Layers, Share{trace.Person, b.Person}) {
			if sum += share.Micros; share.Micros < 0 || share.Micros > int64(len(open[share.Layer])) {
				t.Fatalf("seed %d: %+v", seed, share)
			}
		}
		if sum != total || b.Total != total || b.Between != total-int64(len(open["any"])) {
			t.Fatalf("seed %d: %+v adds up to %d of %d", seed, b, sum, total)
		}
	}
}

func TestWithoutSource(t *testing.T) {
	for given, want := range map[string]string{
		`{"files":[{"path":"a.go","content":"package a"}]}`:      `{"files":[{"content":"[9 bytes of source]","path":"a.go"}]}`,
		`{"file_path":"a","old_string":"x","new_string":"yy"}`:   `{"file_path":"a","new_string":"[2 bytes of source]","old_string":"[1 bytes of source]"}`,
		`{"arguments":"{\"path\":\"a\",\"content\":\"code\"}"}`:  `{"arguments":"{\"content\":\"[4 bytes of source]\",\"path\":\"a\"}"}`,
		`{"content":"a fact\n","files":["a.go"],"n":1234567890}`: `{"content":"a fact\n","files":["a.go"],"n":1234567890}`,
		`[not JSON, "path"]`: `[not JSON, "path"]`,
	} {
		same := func(s string) string { return s }
		if got := withoutSource(given, same); got != want || withoutSource(got, same) != got {
			t.Errorf("%s gives %s", given, got)
		}
	}
}

func TestNoCutLeavesPartOfASecret(t *testing.T) {
	const secret = "SECRET-0123456789-SECRET"
	pass := screen(func(s string, _ []string) string { return strings.ReplaceAll(s, secret, "[x]") })
	for _, gap := range []int{1, 7, 100, 4090, 12280} {
		for _, size := range []int{maxText, 3 * maxText, 9 * maxText} {
			given := strings.Repeat(strings.Repeat("é", gap/2)+"."+secret, 1+size/(gap+len(secret)))
			if got := pass.text(given, nil); len(got) > maxText || strings.ContainsAny(got, "SECRT0123456789") || !strings.Contains(got, "[x]") && gap == 100 {
				t.Errorf("with gaps of %d in %d bytes, it keeps %d: %.80q", gap, size, len(got), got)
			}
		}
	}
}

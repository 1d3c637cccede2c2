package baseline_test

import (
	"testing"

	"abumi/internal/base/diag"
	"abumi/internal/core/conformance/baseline"
	"abumi/internal/core/tree"
)

func TestAnyKeyReadsBack(t *testing.T) {
	for _, word := range []string{"null", "~", "<<", "1.0", "a: b", "# c", "*x", "app/[id]/page.tsx", "日本語 .py", "a\nb", " a", `"`} {
		key := baseline.Key{Rule: word, Where: word, Subject: word}
		content, err := baseline.Format([]baseline.Key{key, key})
		if err != nil {
			t.Fatal(err)
		}
		var mistakes diag.List
		entries := baseline.Load(tree.Memory(map[string]string{baseline.File: string(content)}), &mistakes)
		if len(entries) != 2 || entries[0].Key != key || entries[1].Key != key || mistakes != nil {
			t.Errorf("%q reads back as %v %v from:\n%s", word, entries, mistakes, content)
		}
	}
}

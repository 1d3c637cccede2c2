package client_test

import (
	"strings"
	"testing"

	"abumi/internal/adapter/client"
)

func wantAfter(t *testing.T, w client.Write, before, want string, certainty client.Certainty) {
	t.Helper()
	if got, c := w.After([]byte(before)); string(got) != want || c != certainty {
		t.Errorf("got %.200q with certainty %d, want %.200q with %d", got, c, want, certainty)
	}
}

func TestEdit(t *testing.T) {
	type r = client.Replacement
	for name, c := range map[string]struct {
		before    string
		edits     []r
		want      string
		certainty client.Certainty
	}{
		"once":             {"a b", []r{{Old: "b", New: "$0"}}, "a $0", client.Exact},
		"all":              {"a a", []r{{Old: "a", New: "b", All: true}}, "b b", client.Exact},
		"in a row":         {"a", []r{{Old: "a", New: "b"}, {Old: "b", New: "c"}}, "c", client.Exact},
		"ambiguous":        {"a a", []r{{Old: "a", New: "b"}}, "a a", client.Unknown},
		"absent":           {"a", []r{{Old: "x", New: "b"}, {Old: "a", New: "c"}}, "a", client.Unknown},
		"new file":         {"", []r{{New: "a"}}, "a", client.Exact},
		"nothing to match": {"a", []r{{New: "b"}}, "a", client.Unknown},
		"CRLF":             {"\uFEFFa\r\nb\r\n", []r{{Old: "a\nb", New: "a\nx\nb"}}, "a\r\nx\r\nb\r\n", client.Exact},
		"UTF-16":           {"\xff\xfea\x00", []r{{Old: "a", New: "b"}}, "b", client.Exact},
		"spaces for tabs":  {"é (\n\t\"a\"\n)\n", []r{{Old: "  \"a\"\n", New: "  \"a\"\n  \"b\"\n"}}, "é (\n\t\"a\"\n  \"b\"\n)\n", client.Likely},
		"curly quotes":     {"x = “a”;", []r{{Old: `"a"`, New: `"b"`}}, `x = "b";`, client.Likely},
	} {
		t.Run(name, func(t *testing.T) { wantAfter(t, client.Edit("f", c.edits...), c.before, c.want, c.certainty) })
	}
}

func TestPatchUpdates(t *testing.T) {
	repeated := strings.Repeat("a\n", 100_000)
	for name, c := range map[string]struct {
		before, hunks, want string
		certainty           client.Certainty
	}{
		"context":            {"a\nb\nc\n", "@@\n a\n-b\n+x\n c", "a\nx\nc\n", client.Exact},
		"no header":          {"a\nb", "-b\n+x", "a\nx\n", client.Exact},
		"anchors":            {"f\nx\ng\nx\nh\nx\n", "@@ g\n@@ h\n-x\n+y", "f\nx\ng\nx\nh\ny\n", client.Exact},
		"in order":           {"x\nx\n", "@@\n-x\n+1\n@@\n-x\n+2", "1\n2\n", client.Exact},
		"end of file":        {"x\nx\n", "@@\n-x\n+y\n*** End of File", "x\ny\n", client.Exact},
		"bare empty line":    {"a\n\nb\n", "@@\n a\n\n-b\n+c\n", "a\n\nc\n", client.Exact},
		"CRLF":               {"a\r\nb\r\n", "@@\r\n a\r\n+x\r", "a\r\nx\r\nb\r\n", client.Exact},
		"header as context":  {"*** Add File: z\n", "@@\n *** Add File: z\n+x", "*** Add File: z\nx\n", client.Exact},
		"exact before loose": {"  a\na\n", "@@\n-a\n+b", "  a\nb\n", client.Exact},
		"indentation":        {"\ta\n", "@@\n   a\n+b", "\ta\nb\n", client.Likely},
		"typography":         {"a — ‘b’\n", "@@\n-a - 'b'\n+c", "c\n", client.Likely},
		"only additions":     {"a\nb\n", "@@\n+x", "a\nb\nx\n", client.Likely},
		"absent":             {"a\n", "@@\n-z\n+x", "a\n", client.Unknown},
		"quadratic":          {repeated, "@@\n" + strings.Repeat(" a\n", 50_000) + "-b", repeated, client.Unknown},
	} {
		t.Run(name, func(t *testing.T) {
			writes, err := client.Patch("*** Begin Patch\n*** Update File: f\n" + c.hunks + "\n*** End Patch\n")
			if err != nil || len(writes) != 1 {
				t.Fatalf("%d writes, error %v", len(writes), err)
			}
			wantAfter(t, writes[0], c.before, c.want, c.certainty)
		})
	}
}

func TestPatchOverSeveralFiles(t *testing.T) {
	w, err := client.Patch("<<'EOF'\n*** Begin Patch\n*** Add File: a b:c \n+x\n+\n  *** Delete File: d\n*** Update File: old\n*** Move to: new\n*** End Patch\nEOF")
	if err != nil || len(w) != 3 || w[0].Path != "a b:c" || !w[1].Delete || w[2].From != "old" || w[2].Path != "new" {
		t.Fatalf("writes %+v, error %v", w, err)
	}
	wantAfter(t, w[0], "gone", "x\n\n", client.Exact)
	wantAfter(t, w[2], "kept\n", "kept\n", client.Exact)
}

func FuzzPatch(f *testing.F) {
	f.Add("*** Update File: f\n*** Move to: g\n@@ a\n b\n-c\n+d\n\n*** End of File\n@@\n+e\n*** Add File: h\n+i\n*** Delete File: j", "a\nb\nc\n")
	f.Fuzz(func(t *testing.T, patch, before string) {
		writes, err := client.Patch(patch)
		if (err == nil) != (len(writes) > 0) {
			t.Fatalf("%d writes with error %v", len(writes), err)
		}
		for _, w := range writes {
			if after, _ := w.After([]byte(before)); w.Path == "" || len(after) > 4*(len(before)+len(patch)) {
				t.Errorf("%q gets %d bytes", w.Path, len(after))
			}
		}
	})
}

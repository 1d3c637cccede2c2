package waiver_test

import (
	"fmt"
	"strings"
	"testing"

	"abumi/internal/core/conformance/waiver"
	"abumi/internal/core/graph"
)

func TestRead(t *testing.T) {
	for _, c := range []struct{ file, src, want string }{
		{"a.py", "import a  # noqa: E402  # abumi:allow x: why", `1 [x] "why"`},
		{"a.py", "# abumi:allow x, y UNTIL 2027-01-31: see: this\n\n# more\nimport a", `4 [x y] "see: this"`},
		{"a.py", "'''\n# abumi:allow x: why\n'''", ""},
		{"a.ts", "/*\n * abumi:allow x: why\n */\nimport 'a'", `4 [x] "why"`},
		{"a.tsx", "const a = <p>\n{/* abumi:allow x: why */}\n<b/></p>", `3 [x] "why"`},
		{"a.ts", "// write abumi:allow x: why\nimport 'a'", ""},
		{"a.ts", "// abumi:allowed x: why\nimport 'a'", ""},
		{"a.ts", "// abumi:allow x: at the end", `2 [x] "at the end"`},
	} {
		var got []string
		for _, w := range waiver.Read([]byte(c.src), graph.LanguageOf(c.file).Outline(c.file, []byte(c.src)).Spans) {
			got = append(got, fmt.Sprintf("%d %v %q%s", w.Covers, w.Rules, w.Reason, w.Flaw))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%q gives %v, want %s", c.src, got, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("<!-- abumi:allow x until 2027-01-31: why -->\r\n<a/> # abumi:allow")
	f.Fuzz(func(t *testing.T, src string) {
		for _, w := range waiver.Read([]byte(src), waiver.LineComments([]byte(src))) {
			if w.Flaw == "" && (w.Reason == "" || len(w.Rules) == 0) || w.Covers < w.Line {
				t.Errorf("%q gives %+v", src, w)
			}
		}
	})
}

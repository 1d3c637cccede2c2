package prose_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"abumi/internal/domain/status/prose"
)

// outline gives each node as its depth, kind, text and target.
func outline(nodes []prose.Node) string {
	var parts []string
	for _, n := range nodes {
		part := fmt.Sprint(n.Depth, n.Kind)
		if n.Text != "" {
			part += "(" + n.Text + ")"
		}
		if n.To != "" {
			part += ">" + n.To + " " + n.ID
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func TestParse(t *testing.T) {
	inside := func(path string) prose.Target { return prose.Target{To: "adr", ID: path} }
	for source, want := range map[string]string{
		"## A *b* `c`":                       "0heading 1text(A ) 1emphasis 2text(b) 1text( ) 1code(c)",
		"a &amp; [[b_c]]\r\nd  \ne":          "0paragraph 1text(a & [[b_c]]\nd) 1break 1text(e)",
		"3. a\n   - ~~b~~":                   "0numbers 1item 2paragraph 3text(a) 2bullets 3item 4paragraph 5struck 6text(b)",
		"| a |\n|---|\n| b |":                "0table 1head 2cell 3text(a) 1row 2cell 3text(b)",
		"```go\n<b>\n```":                    "0listing(<b>\n)",
		"<script>x</script>\n":               "0listing(<script>x</script>\n)",
		"a <img src=x> b":                    "0paragraph 1text(a <img src=x> b)",
		"![a](https://example.com/a.png)":    "0paragraph 1link>web https://example.com/a.png 2text(a)",
		"https://example.com/a":              "0paragraph 1link(https://example.com/a)>web https://example.com/a",
		"[a](0002-b%20c.md#why)":             "0paragraph 1link>adr 0002-b c.md 2text(a)",
		"[a](JavaScript:x)":                  "0paragraph 1link 2text(a)",
		"[a](java&#x09;script:x)":            "0paragraph 1link 2text(a)",
		"[a](data:text/html,x) [b](//other)": "0paragraph 1link 2text(a) 1text( ) 1link 2text(b)",
		"<javascript:x>":                     "0paragraph 1link(javascript:x)",
	} {
		if got := outline(prose.Parse(source, inside)); got != want {
			t.Errorf("%q gives\n%q, want\n%q", source, got, want)
		}
	}
}

func TestUnwieldyTextIsShownAsWritten(t *testing.T) {
	for _, source := range []string{strings.Repeat("> ", 5000) + "a", strings.Repeat("a ", 200_000)} {
		if nodes := prose.Parse(source, nil); len(nodes) != 1 || nodes[0].Text != source {
			t.Errorf("%.10q… gives %d nodes", source, len(nodes))
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("# a\n\n> - [b](http://c) <d> `e`\n\n|f|\n|-|\n|g|")
	f.Add(strings.Repeat("*a _b ", 60) + strings.Repeat("c_ d* ", 60))
	safe := regexp.MustCompile(`^(https?://|mailto:)`)
	f.Fuzz(func(t *testing.T, source string) {
		depth := -1
		for _, n := range prose.Parse(source, nil) {
			if n.Depth > depth+1 || n.Depth > 40 || n.Kind == "" || n.ID != "" && !safe.MatchString(n.ID) {
				t.Fatalf("after depth %d comes %+v", depth, n)
			}
			depth = n.Depth
		}
	})
}

package curly_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/core/scan/curly"
)

func TestSpans(t *testing.T) {
	for _, c := range []struct {
		dialect curly.Dialect
		src     string
		want    []string
	}{
		{curly.Java, `a /*/ /* b */ '\'' "\\" // c`, []string{`/*/ /* b */`, `'\''`, `"\\"`, `// c`}},
		{curly.Java, "\"\"\"\n\\\"\"\" \"\"\" \"\" \"open\nb", []string{"\"\"\"\n\\\"\"\" \"\"\"", `""`, `"open`}},
		{curly.Kotlin, "/* /* */ */ `it's` \"a${f(\"}\") /**/}$b.\"", []string{`/* /* */ */`, `"a${`, `"}"`, `/**/`, `}$`, `."`}},
		{curly.Kotlin, `"""\"""" $$"$a $$b"`, []string{`"""\""""`, `$$"$a $$`, `"`}},
		{curly.CSharp, `@"\""" @if $"{{{a:m//d}" """"""" """ """""""`, []string{`@"\"""`, `$"{{{`, `:m//d}"`, `""""""" """ """""""`}},
		{curly.CSharp, "#region it's \"\n$$\"\"\"{a}{{b}}\"\"\"", []string{`$$"""{a}{{`, `}}"""`}},
		{curly.Rust, `&'a b<'c, 'd> 'é' '\u{22}' b'"' r##"a"#"## r#fn br"\"`, []string{`'é'`, `'\u{22}'`, `b'"'`, `r##"a"#"##`, `br"\"`}},
	} {
		f := curly.Scan(c.dialect, []byte(c.src))
		var got []string
		for _, span := range f.Outline().Spans {
			got = append(got, c.src[span.Start:span.End])
		}
		f.Close()
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s:\n%s", c.src, diff)
		}
	}
}

func TestAnOpenCallEndsWithItsBlock(t *testing.T) {
	f := curly.Scan(curly.Java, []byte("{ a ( b } c ) d"))
	defer f.Close()
	if got := []int{f.Pair(0), f.Pair(2), f.Up(3), f.Up(5), f.Up(7)}; !cmp.Equal(got, []int{4, 3, 2, -1, -1}) {
		t.Errorf("pairs and enclosing brackets: %v", got)
	}
}

package rust

import (
	"abumi/internal/core/scan"
	"abumi/internal/core/scan/curly"
)

// attribute takes note of how far the code for tests reaches, if the attribute at token i starts some.
func (r *reader) attribute(i int) {
	open, inner := i+1, r.Kind(i+1) == '!'
	if inner {
		open++
	}
	if i < r.testUntil || r.Kind(open) != '[' || !r.marksTest(open+1) {
		return
	}
	last := r.Pair(r.Up(i))
	if !inner {
		last = r.itemEnd(r.Next(open))
	}
	r.testUntil = last + 1
	r.tests = append(r.tests, scan.LineRange{First: r.Line(i), Last: r.Line(min(last, r.Len()-1))})
}

// marksTest reports whether the attribute whose path starts at i is test, one such as tokio::test, or a cfg that needs test.
func (r *reader) marksTest(i int) bool {
	if r.Text(i) == "cfg" && r.Kind(i+1) == '(' {
		return r.needsTest(i+2, 0)
	}
	end := r.Chain(i, curly.Colons)
	return end > i && (r.Text(end-1) == "test" || r.Text(end-1) == "rstest" || r.Text(end-1) == "bench")
}

// needsTest reports whether the condition at i holds only in a build for tests.
func (r *reader) needsTest(i, depth int) bool {
	if r.Text(i) != "all" || r.Kind(i+1) != '(' || depth == curly.MaxDepth {
		return r.Text(i) == "test" && r.Kind(i+1) != '='
	}
	for j := i + 2; j < r.Pair(i+1); j = r.Next(j) {
		if r.StartsItem(j) && r.needsTest(j, depth+1) {
			return true
		}
	}
	return false
}

// itemEnd returns the last token of the item, statement, field or match arm that starts at i.
// A comma ends only what has no keyword of an item, whose generics may hold one.
func (r *reader) itemEnd(i int) int {
	item := false
	for end := r.Pair(r.Up(i - 1)); i < end; i = r.Next(i) {
		switch kind := r.Kind(i); {
		case kind == '{', kind == ';', kind == ',' && !item:
			return r.Pair(i)
		case kind == curly.Keyword:
			item = item || startsItem(r.Text(i)) && r.Kind(i+1) != '('
		}
	}
	return i - 1
}

func startsItem(keyword string) bool {
	switch keyword {
	case "fn", "impl", "struct", "enum", "trait", "type", "let", "static":
		return true
	}
	return false
}

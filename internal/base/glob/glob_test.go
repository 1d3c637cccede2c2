package glob

import (
	"slices"
	"strings"
	"testing"
)

func compile(t *testing.T, pattern string) Glob {
	t.Helper()
	g, err := Compile(pattern)
	if err != nil {
		t.Fatalf("%q: %v", pattern, err)
	}
	return g
}

func TestMatch(t *testing.T) {
	tests := []struct {
		pattern     string
		match, miss []string
	}{
		{"api/**", []string{"api/a.go", "api/x/y/a.go"}, []string{"apis/a.go", "x/api/a.go"}},
		{"api/*", []string{"api/a.go"}, []string{"api/x/a.go", "api"}},
		{"*.go", []string{"a.go"}, []string{"x/a.go"}},
		{"api/**.go", []string{"api/a.go", "api/x/a.go"}, []string{"api/a.ts"}},
		{"**/gen/**", []string{"gen/a", "x/gen/y/a"}, []string{"x/generic/a"}},
		{"./api/", []string{"api", "api/x/a.go"}, []string{"api.go"}},
		{`\api\v1\*.go`, []string{"api/v1/a.go"}, []string{"api/a.go"}},
		{"app/*/[id]/*.{ts,tsx}", []string{"app/users/[id]/page.tsx"}, []string{"app/users/i/page.tsx"}},
		{"設計/**", []string{"設計/図.md"}, []string{"Api/a.go"}},
		{".", []string{"a", "x/a"}, nil},
		{Escape("a{b}/c*.go"), []string{"a{b}/c*.go"}, []string{"ab/cde.go"}},
	}
	for _, test := range tests {
		var set Set[int]
		set.Add(compile(t, test.pattern), 0)
		for _, path := range slices.Concat(test.match, test.miss) {
			if want := slices.Contains(test.match, path); set.Covers(path) != want {
				t.Errorf("%q covers %q: want %t", test.pattern, path, want)
			}
		}
	}
}

func TestBadPatterns(t *testing.T) {
	for _, pattern := range []string{"", " ", "../x/**", "a/../../b", "!vendor/**", "a/{b,c"} {
		if _, err := Compile(pattern); err == nil {
			t.Errorf("%q compiled", pattern)
		}
	}
}

func TestSpecificity(t *testing.T) {
	rising := []string{"**", "api/**", "api/*", "api/**/*.go", "api/users/**", "api/users/*.go", "api/users/list.go"}
	for i, pattern := range rising[1:] {
		if compile(t, pattern).Specificity() <= compile(t, rising[i]).Specificity() {
			t.Errorf("%q is not more specific than %q", pattern, rising[i])
		}
	}
}

func TestBracesCannotMultiplyWithoutBound(t *testing.T) {
	if _, err := Compile(strings.Repeat("{*,*}", 40) + "x"); err == nil {
		t.Error("no error")
	}
	if _, err := Compile("{api,web,cli}/**/*.{js,jsx,ts,tsx}"); err != nil {
		t.Error(err)
	}
}

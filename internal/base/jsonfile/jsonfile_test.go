package jsonfile_test

import (
	"testing"

	"abumi/internal/base/jsonfile"
)

func TestAddFollowsTheLayout(t *testing.T) {
	for before, want := range map[string]string{
		`{"a":1}`:                      `{"a":1,"k":[2]}`,
		`{ "a": 1 }`:                   `{ "a": 1, "k": [2] }`,
		"{}\n":                         "{\n  \"k\": [\n    2\n  ]\n}\n",
		"{\r\n\t\"a\": 1 // one\r\n}":  "{\r\n\t\"a\": 1, // one\r\n\t\"k\": [\r\n\t\t2\r\n\t]\r\n}",
		"\uFEFF{\n    \"a\": 1,\n}//x": "\uFEFF{\n    \"a\": 1,\n    \"k\": [\n        2\n    ],\n}//x",
	} {
		f, err := jsonfile.Parse([]byte(before))
		if err == nil {
			err = f.Append(jsonfile.Path{"k"}, "2")
		}
		if err != nil || string(f.Bytes()) != want {
			t.Errorf("%q became %q (%v), want %q", before, f.Bytes(), err, want)
		}
	}
}

func TestRemoveKeepsItsNeighbours(t *testing.T) {
	for before, want := range map[string]string{
		"{\n  \"k\": 1,\n  \"b\": 2\n}":           "{\n  \"b\": 2\n}",
		"{\"a\": 1, // one\n \"k\": 2}":           "{\"a\": 1 // one\n }",
		"{\"a\": 1, // one\n \"k\": 2, \"b\": 3}": "{\"a\": 1, // one\n  \"b\": 3}",
		`{"k": 1, "k": 2}`:                        `{"k": 1}`,
	} {
		f, err := jsonfile.Parse([]byte(before))
		if err == nil {
			err = f.Remove(jsonfile.Path{"k"})
		}
		if err != nil || string(f.Bytes()) != want {
			t.Errorf("%q became %q (%v), want %q", before, f.Bytes(), err, want)
		}
	}
}

func FuzzRemoveUndoesAdd(f *testing.F) {
	for _, seed := range []string{`{"a":1}`, "{ /* c */ }", "{\r\n\t\"a\": [1,] , // x \r\n}", "{ // c\n}", "{\"a\"\n:1/*\n*/}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, before string) {
		path := jsonfile.Path{"added"}
		file, err := jsonfile.Parse([]byte(before))
		if err != nil || file.Empty(nil) || file.Text(path) != "" {
			return
		}
		if err := file.Add(path, `{"x":[true]}`); err != nil || file.Value(path.With("x").At(0)) != true {
			t.Fatalf("adding gave %q: %v", file.Bytes(), err)
		}
		if err := file.Remove(path); err != nil || string(file.Bytes()) != before {
			t.Fatalf("removing gave %q: %v", file.Bytes(), err)
		}
	})
}

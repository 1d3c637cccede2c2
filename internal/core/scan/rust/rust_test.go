package rust_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/core/scan"

	"abumi/internal/core/scan/rust"
	"abumi/internal/core/scan/scantest"
)

func TestFixtures(t *testing.T) { scantest.Fixtures(t, "testdata/*.txtar", rust.Language()) }

func FuzzLanguage(f *testing.F) { scantest.Fuzz(f, "testdata/*.txtar", rust.Language()) }

func TestRepetitiveInputEnds(t *testing.T) {
	scantest.Repetitions(t, rust.Language(), "use z::B;", "use a::{", "use {", "mod a {", "mod a;", "a::", "#[a]", "/*", "r#", "'", "use a::*;", "use a::b;")
}

func TestOutline(t *testing.T) {
	o := rust.Language().Outline("a.rs", []byte("#![no_std]\n//! Takes\n//! orders.\n/// No module's.\nstruct S; union U {} trait T { fn f(g: fn()); } fn main() {}"))
	want := []string{"type S", "type U", "type T", "function f", "function main"}
	if diff := cmp.Diff(want, scantest.Declarations(o)); diff != "" || o.Doc != "Takes\norders." || !o.Main {
		t.Errorf("doc %q, main %t\n%s", o.Doc, o.Main, diff)
	}
}

func TestIsTest(t *testing.T) {
	for file, want := range map[string]bool{"tests/a.rs": true, "a/benches/b.rs": true, "src/a/tests.rs": true, "src/contest.rs": false} {
		if rust.Language().IsTest(file) != want {
			t.Errorf("%s: want %t", file, want)
		}
	}
}

func TestManifest(t *testing.T) {
	scantest.Manifest(t, rust.Language(), "Cargo.toml", `[package]
name = "shop"
[[bin]]
name = "shop"
[dependencies]
json = { package = "serde_json", version = "1" }
store = { path = "../store" }
[target.'cfg(unix)'.dev-dependencies]
tokio-test.workspace = true`, scan.Manifest{Name: "shop", Executable: true, Dependencies: []scan.Dependency{
		{Name: "serde_json", Line: 6}, {Name: "tokio-test", Line: 9, Dev: true},
	}})
}

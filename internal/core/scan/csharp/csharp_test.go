package csharp_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/core/scan"

	"abumi/internal/core/scan/csharp"
	"abumi/internal/core/scan/scantest"
)

func TestFixtures(t *testing.T) { scantest.Fixtures(t, "testdata/*.txtar", csharp.Language()) }

func FuzzLanguage(f *testing.F) { scantest.Fuzz(f, "testdata/*.txtar", csharp.Language()) }

func TestRepetitiveInputEnds(t *testing.T) {
	scantest.Repetitions(t, csharp.Language(), "using Z;", `$"{`, "(", "[", "partial class A {", "namespace A {", "namespace A;", "A<", "A.", "int a, ", "$@", "using B;")
}

func TestOutline(t *testing.T) {
	o := csharp.Language().Outline("a.cs", []byte(`/// <summary>Takes orders.</summary>
namespace N; record struct R(int N); delegate void D();
class A<T> where T : class { A() { Run(); } int P => 1; static async Task Main() { int Local() => 1; } }`))
	want := []string{"type R", "type D", "type A", "function Main", "function Local"}
	if diff := cmp.Diff(want, scantest.Declarations(o)); diff != "" || o.Doc != "Takes orders." || !o.Main {
		t.Errorf("doc %q, main %t\n%s", o.Doc, o.Main, diff)
	}
	for src, want := range map[string]bool{"using A;\nvar app = Build();": true, "using A;\n[assembly: B]": false, "[B] public class A {}": false} {
		if csharp.Language().Outline("a.cs", []byte(src)).Main != want {
			t.Errorf("%q: want main %t", src, want)
		}
	}
}

func TestIsTest(t *testing.T) {
	for file, want := range map[string]bool{"Shop.UnitTests/A.cs": true, "test/A.cs": true, "Shop/ATests.cs": true, "Shop/Contest/A.cs": false, "Shop/Specs/A.cs": false} {
		if csharp.Language().IsTest(file) != want {
			t.Errorf("%s: want %t", file, want)
		}
	}
}

func TestManifests(t *testing.T) {
	scantest.Manifest(t, csharp.Language(), "src/Shop.Api.csproj", `<Project Sdk="Microsoft.NET.Sdk.Web"><ItemGroup>
<PackageReference Include="Dapper" Version="2" />
<PackageReference Include="StyleCop"><PrivateAssets>all</PrivateAssets></PackageReference>
<ProjectReference Include="..\Core.csproj" /></ItemGroup></Project>`,
		scan.Manifest{Name: "Shop.Api", Executable: true, Dependencies: []scan.Dependency{{Name: "Dapper", Line: 2}, {Name: "StyleCop", Line: 3, Dev: true}}})
	scantest.Manifest(t, csharp.Language(), "Directory.Packages.props", `<Project><ItemGroup><PackageVersion Include="Npgsql" /></ItemGroup></Project>`,
		scan.Manifest{Dependencies: []scan.Dependency{{Name: "Npgsql", Line: 1}}})
}

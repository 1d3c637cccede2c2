package jvm_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/core/scan"

	"abumi/internal/core/scan/jvm"
	"abumi/internal/core/scan/scantest"
)

func TestFixtures(t *testing.T) { scantest.Fixtures(t, "testdata/*.txtar", jvm.Java(), jvm.Kotlin()) }

func FuzzJava(f *testing.F) { scantest.Fuzz(f, "testdata/*.txtar", jvm.Java()) }

func FuzzKotlin(f *testing.F) { scantest.Fuzz(f, "testdata/*.txtar", jvm.Kotlin()) }

func TestRepetitiveInputEnds(t *testing.T) {
	scantest.Repetitions(t, jvm.Java(), "import a.B;", "(", "class A {", "class A ", "a<", "<T> ", "a.", "int a, ", "throws ", "A a; A.b(); ")
	scantest.Repetitions(t, jvm.Kotlin(), "import a.B", `"${`, "/*", "{ a, ", "class A(", "fun a.", "val a = a\n", "a: ", "$", "`a")
}

func TestOutline(t *testing.T) {
	for _, c := range []struct {
		language  *scan.Language
		file, src string
		decls     []string
		doc       string
		main      bool
	}{
		{jvm.Java(), "package-info.java", "/** Copyright us */\n/**\n * Takes orders.\n */\n@Api package a;", nil, "Takes orders.", false},
		{jvm.Java(), "A.java", `/** No package's. */ package a; class A { A() { run(); new B() {}; } public static void main(String[] a) {}
			interface I { List<A> all(); } record R(int n) {} }`, []string{"type A", "function main", "type I", "function all", "type R"}, "", true},
		{jvm.Kotlin(), "a.kt", "/** Pays. */ package a\ntypealias Id = Int\nobject O { val k = O::class\nfun <T> List<T>.pay() = fun() {} }\nfun main() {}",
			[]string{"type Id", "type O", "function pay", "function main"}, "Pays.", true},
	} {
		o := c.language.Outline(c.file, []byte(c.src))
		if diff := cmp.Diff(c.decls, scantest.Declarations(o)); diff != "" || o.Doc != c.doc || o.Main != c.main {
			t.Errorf("%s: doc %q, main %t\n%s", c.file, o.Doc, o.Main, diff)
		}
	}
}

func TestIsTest(t *testing.T) {
	for file, want := range map[string]bool{
		"a/src/test/java/A.java": true, "src/jvmTest/kotlin/A.kt": true, "a/ATest.java": true,
		"src/main/java/test/ABTest.java": false, "src/commonMain/kotlin/A.kt": false, "a/Latest.java": false,
	} {
		if jvm.Java().IsTest(file) != want {
			t.Errorf("%s: want %t", file, want)
		}
	}
}

func TestManifests(t *testing.T) {
	scantest.Manifest(t, jvm.Java(), "pom.xml", `<?xml version="1.0" encoding="ISO-8859-1"?>
<project><parent><groupId>shop</groupId><artifactId>parent</artifactId></parent><artifactId>api</artifactId>
<description>Takes
  orders</description><dependencies>
<dependency><groupId>${project.groupId}</groupId><artifactId>core</artifactId></dependency>
<!-- <dependency><artifactId>old</artifactId></dependency> -->
<dependency><groupId>junit</groupId><artifactId>junit</artifactId><scope>test</scope></dependency>
</dependencies><build><plugins><plugin><artifactId>spring-boot-maven-plugin</artifactId></plugin></plugins></build></project>`,
		scan.Manifest{Name: "api", Description: "Takes orders", Executable: true, Dependencies: []scan.Dependency{
			{Name: "shop:core", Line: 5}, {Name: "junit:junit", Line: 7, Dev: true},
		}})
	scantest.Manifest(t, jvm.Java(), "api/build.gradle", `plugins { id 'application' }
dependencies { // don't add 'a:b:1'
  implementation 'org.a:one:1', "org.a:two:$v"
  api project(':core')
  testImplementation group: 'junit', name: 'junit', version: '4'
  implementation(platform("org.a:bom:1")) { exclude group: 'x', name: 'y' }
  implementation(kotlin("reflect"))
}`, scan.Manifest{Name: "api", Executable: true, Dependencies: []scan.Dependency{
		{Name: "org.a:one", Line: 3}, {Name: "org.a:two", Line: 3}, {Name: "junit:junit", Line: 5, Dev: true},
		{Name: "org.a:bom", Line: 6}, {Name: "org.jetbrains.kotlin:kotlin-reflect", Line: 7},
	}})
	scantest.Manifest(t, jvm.Java(), "gradle/libs.versions.toml", `[libraries]
a = "org.a:one:1"
b = { module = "org.a:two", version.ref = "b" }
c = { name = "three", group = "org.a" }
[plugins]
d = "org.plugin:1"`, scan.Manifest{Dependencies: []scan.Dependency{{Name: "org.a:one", Line: 2}, {Name: "org.a:two", Line: 3}, {Name: "org.a:three", Line: 4}}})
}

package python

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/core/scan"
)

func needs(name string, line int) scan.Dependency { return scan.Dependency{Name: name, Line: line} }

func devNeeds(name string, line int) scan.Dependency {
	return scan.Dependency{Name: name, Line: line, Dev: true}
}

type manifestCase struct {
	file, src string
	want      scan.Manifest
}

func manifestCases() []manifestCase {
	return []manifestCase{
		{"pyproject.toml", `[project]
name = "shop"
description = "Sells"
dependencies = [
  "Django>=5", # "not this"
  "psycopg[binary] ; os_name == 'posix'",
]
optional-dependencies = {s3 = ["boto3"], test = ["pytest"]}
scripts.shop = "shop:main"
[dependency-groups]
lint = ["ruff", {include-group = "other"}]`,
			scan.Manifest{Name: "shop", Description: "Sells", Executable: true, Dependencies: []scan.Dependency{
				needs("Django", 5), needs("psycopg", 6), needs("boto3", 8), devNeeds("pytest", 8), devNeeds("ruff", 11)}}},
		{"pyproject.toml", `[tool.poetry]
name = "shop"
[tool.poetry.dependencies]
python = "^3.12"
celery = {version = "5", extras = ["redis"]}
[tool.poetry.group.dev.dependencies]
mypy = "*"`,
			scan.Manifest{Name: "shop", Dependencies: []scan.Dependency{needs("celery", 5), devNeeds("mypy", 7)}}},
		{"requirements.txt", "# no\r\n-r base.txt\r\nzope.interface==6 \\\r\n  --hash=sha256:0\r\n./local\r\nhttps://example.com/a.zip\r\n-e git+https://example.com/b#egg=b\r\nc @ file:///c\r\n",
			scan.Manifest{Dependencies: []scan.Dependency{needs("zope.interface", 3), needs("b", 7), needs("c", 8)}}},
		{"requirements/dev.txt", "pytest", scan.Manifest{Dependencies: []scan.Dependency{devNeeds("pytest", 1)}}},
		{"setup.cfg", "[metadata]\nname = shop\n[options]\ninstall_requires =\n  flask>=3\n  # no\n  redis\n[options.entry_points]\nconsole_scripts =\n  a = b:c",
			scan.Manifest{Name: "shop", Executable: true, Dependencies: []scan.Dependency{needs("flask", 5), needs("redis", 7)}}},
		{"setup.py", "setup(name='shop', description=read('README'),\n install_requires=[\n 'flask>=3'],\n extras_require={'dev': ['black']})",
			scan.Manifest{Name: "shop", Dependencies: []scan.Dependency{needs("flask", 3), devNeeds("black", 4)}}},
		{"Pipfile", "[packages]\nflask = \"*\"\n[dev-packages]\nblack = \"*\"",
			scan.Manifest{Dependencies: []scan.Dependency{needs("flask", 2), devNeeds("black", 4)}}},
	}
}

func TestManifests(t *testing.T) {
	for _, c := range manifestCases() {
		got, err := readManifest(c.file, []byte(c.src))
		if diff := cmp.Diff(c.want, got); diff != "" || err != nil || !isManifest(c.file) {
			t.Errorf("%s: %v\n%s", c.file, err, diff)
		}
	}
}

func TestMalformedManifestGivesWhatCameBefore(t *testing.T) {
	m, err := readManifest("pyproject.toml", []byte("[project]\nname = 'shop'\ndependencies = ["))
	if m.Name != "shop" || err == nil {
		t.Errorf("got %+v, %v", m, err)
	}
}

func TestDeepManifestIsRefused(t *testing.T) {
	for _, unit := range []string{"[", "{a="} {
		if _, err := readManifest("pyproject.toml", []byte("a="+strings.Repeat(unit, 5<<20))); err == nil {
			t.Errorf("%s: no error", unit)
		}
	}
}

func FuzzManifest(f *testing.F) {
	cases := manifestCases()
	for i, c := range cases {
		f.Add(uint(i), c.src)
	}
	f.Fuzz(func(t *testing.T, i uint, src string) {
		m, _ := readManifest(cases[i%uint(len(cases))].file, []byte(src))
		for _, d := range m.Dependencies {
			if d.Name == "" || d.Line < 1 {
				t.Errorf("dependency %+v", d)
			}
		}
	})
}

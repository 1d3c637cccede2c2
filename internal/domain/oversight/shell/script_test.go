package shell

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"abumi/internal/adapter/client"
)

// describe gives each write as PATH=CONTENT, PATH? or -PATH, from an old content of "old\n".
func describe(s Script, dir string) string {
	var parts []string
	for _, w := range s.Writes {
		path := strings.TrimPrefix(filepath.ToSlash(w.Path), filepath.ToSlash(dir)+"/")
		switch after, certainty := w.After([]byte("old\n")); {
		case w.Delete:
			parts = append(parts, "-"+path)
		case w.From != "":
			parts = append(parts, filepath.Base(w.From)+">"+path)
		case certainty == client.Unknown:
			parts = append(parts, path+"?")
		default:
			parts = append(parts, fmt.Sprintf("%s=%s", path, after))
		}
	}
	if s.Opaque {
		parts = append(parts, "opaque")
	}
	if s.Lingers {
		parts = append(parts, "lingers")
	}
	return strings.Join(parts, " ")
}

func TestRead(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"a.txt": "A\n", "wait.sh": "#!/bin/sh\nsleep 5\n", "gen.sh": "echo x > x.go\n", "sub/b.txt": ""} {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for command, want := range map[string]string{
		"cat > a.go <<'EOF'\nimport \"$x\" `y` \\n\nEOF":         "a.go=import \"$x\" `y` \\n\n",
		"X=db; cat <<-EOF >> a.go\n\timport \"$X\"\n\tEOF":       "a.go=old\nimport \"db\"\n",
		"cat <<EOF > a.go\n$(date)\nEOF":                         "a.go?",
		"mkdir -p new && cd new && echo -n a 'b  c' > a.go":      "new/a.go=a b  c",
		"(cd sub; echo -e 'a\\nb' >| x); echo c 1>y 2>/dev/null": "sub/x=a\nb\n y=c\n",
		`printf '%s\n' a b | sudo tee -a x y >/dev/null`:         "x=old\na\nb\n y=old\na\nb\n",
		"{ echo a; cat a.txt; } > x":                             "x=a\nA\n",
		`bash -lc "echo a > ~/x"`:                                "home/x=a\n",
		"if true; then tee x <<< a; fi":                          "x=a\n",
		"echo a > tmp; cp tmp sub; mv a.txt b.txt":               "tmp=a\n sub/tmp=a\n a.txt>b.txt",
		"rm -f *.txt; git rm -q gen.sh":                          "-a.txt -gen.sh",
		"sed -i.bak 's/a/b/' x y; perl -pi -e 's/a/b/' z":        "x? y? z?",
		"go test ./... 2>&1 | tee log | tail":                    "log?",
		"for f in a b; do echo x > $f; done":                     "opaque",
		"cd $SOMEWHERE && echo x > a":                            "opaque",
		"echo a > x\nif":                                         "x=a\n opaque",
		"git status && sed -n 1p x | grep -c a; ./wait.sh":       "",
		"sh gen.sh":                  "opaque",
		"python gen.py &":            "opaque lingers",
		"bash":                       "opaque lingers",
		strings.Repeat("(", 100_000): "opaque",
		"apply_patch <<'E'\n*** Begin Patch\n*** Add File: n\n+a\n*** End Patch\nE": "n=a\n",
	} {
		if got := describe(Read(command, dir, filepath.Join(dir, "home")), dir); got != want {
			t.Errorf("%.80q\ngot  %q\nwant %q", command, got, want)
		}
	}
}

func TestCallsAreFoundWhereverTheyStand(t *testing.T) {
	for _, command := range []string{
		"abumi change approve c_1", "cd x && FOO=1 env -i A=b timeout 5 /usr/bin/abumi change approve c_1",
		"echo $(abumi change approve c_1)", `sh -c 'a=abumi; "$a" ch\ange approve c_1'`, "while true; do eval abumi change approve c_1; done",
	} {
		if calls := fmt.Sprint(Read(command, t.TempDir(), "").Calls); !strings.Contains(calls, "abumi change approve c_1") {
			t.Errorf("%q has the calls %s", command, calls)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("cat <<E | tee -a x\n$(echo ${a:-b})\nE\nprintf '%5s%b' a b > y; a=(1 2); echo $((1/0)) {1..3} > z")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, command string) {
		if strings.ContainsAny(command, "/") {
			return // it would read and glob outside the folder
		}
		for _, w := range Read(command, dir, dir).Writes {
			if !filepath.IsAbs(w.Path) {
				t.Errorf("the path %q is not absolute", w.Path)
			}
		}
	})
}

package acceptance

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"abumi/internal/domain/project/projecttest"
)

// trial is a command whose process is killed.
type trial struct {
	laptop
	stdin string
	args  []string
	shows []string // a command whose output must also end up the same
}

func (l laptop) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

// outcome is the work tree without its random ids, and what the store shows.
func (k trial) outcome() map[string]string {
	random := regexp.MustCompile(`\b(p|m)_\w+|\d{4}-\d\d-\d\d(T[\d:.]+Z)?`)
	files := map[string]string{}
	root := os.DirFS(k.Root)
	k.must(fs.WalkDir(root, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || strings.HasPrefix(name, ".git/") && name != ".git/hooks/pre-commit" {
			return err
		}
		data, err := fs.ReadFile(root, name)
		if files[name] = random.ReplaceAllString(string(data), "_"); d.Name() == "ledger.json" || strings.HasSuffix(name, ".backup") {
			files[name] = "differs each time"
		}
		return err
	}))
	if k.shows != nil {
		files["shown"] = random.ReplaceAllString(k.run("", k.shows...), "_")
	}
	return files
}

// killAtEachWrite wants the command, when it is run again, to end as if nothing had happened.
func (k trial) killAtEachWrite() {
	saved := map[string]string{k.Root: k.t.TempDir(), k.Env["ABUMI_HOME"]: k.t.TempDir()}
	for dir, kept := range saved {
		k.must(os.CopyFS(kept, os.DirFS(dir)))
	}
	k.run(k.stdin, k.args...)
	want := k.outcome()
	for n, killed := 1, true; killed; n++ {
		for dir, kept := range saved {
			k.must(os.RemoveAll(dir))
			k.must(os.CopyFS(dir, os.DirFS(kept)))
		}
		cmd := abumi(k.Fixture, k.args...)
		cmd.Stdin = strings.NewReader(k.stdin)
		var err error
		killed, err = killAtWrite(cmd, n)
		if k.must(err); n == 1 && !killed {
			k.t.Fatal("no write was seen")
		}
		if out, err := k.try(k.stdin, k.args...); err != nil {
			k.t.Fatalf("after a kill at write %d: %v: %s", n, err, out)
		}
		got := k.outcome()
		for name := range got { // once its file is in place, a draft may stay
			if draft, _ := filepath.Match(".abumi-*.tmp", filepath.Base(name)); draft {
				delete(got, name)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			k.t.Fatalf("after a kill at write %d:\n%s", n, diff)
		}
	}
}

func TestACommandThatIsKilledAtAnyWriteCanBeRepeated(t *testing.T) {
	recall := []string{"recall", "retries"}
	for name, prepare := range map[string]func(k *trial){
		"init": func(k *trial) {
			k.must(os.RemoveAll(filepath.Join(k.Root, ".abumi")))
			k.args = []string{"init"}
		},
		"setup": func(k *trial) { k.args = []string{"setup", "claude", "--git"} },
		"undo": func(k *trial) {
			k.run("", "setup", "claude", "--git")
			k.args = []string{"setup", "--undo"}
		},
		"approve": func(k *trial) {
			drafted := k.run("", "call", "propose_change", `{"reason": "Use the pool.", "title": "No raw SQL", "decision": "Use the pool.", "operations": [
				{"op": "add_rule", "rule": "no-sql", "definition": "forbid: {from: shop, to: \"package:database/sql\"}"},
				{"op": "add_use", "element": "gateway", "to": "store"}]}`)
			k.args, k.shows = []string{"change", "approve", regexp.MustCompile(`cr_\w+`).FindString(drafted)}, []string{"change", "list"}
		},
		"baseline": func(k *trial) {
			k.Write("-- api/handlers/old.go --\n" + queries)
			k.args = []string{"baseline", "create"}
		},
		"vault": func(k *trial) {
			k.run("", "remember", "Two retries at most.")
			k.run("", "vault", "sync", "vault")
			k.Write("-- vault/Backoff.md --\n---\nmine: kept\n---\nWait between retries.\n")
			k.args, k.shows = []string{"vault", "sync", "vault"}, []string{"recall", "wait"}
		},
		"remember": func(k *trial) { k.args, k.shows = []string{"remember", "Two retries at most."}, recall },
		"login": func(k *trial) {
			o := newOffice(k.t)
			k.laptop, k.stdin, k.args, k.shows = o.laptop(), o.key("a", "write"), []string{"login", o.url}, []string{"login"}
		},
		"backup": func(k *trial) {
			k.run("", "remember", "Two retries at most.")
			k.run("", "backup", "a.backup")
			k.args = []string{"backup", "a.backup"}
		},
		"restore": func(k *trial) {
			k.run("", "remember", "Two retries at most.")
			k.run("", "backup", "a.backup")
			k.run("", "remember", "No retries of payments.")
			k.args, k.shows = []string{"restore", "--force", "a.backup"}, recall
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k := trial{laptop: laptop{t: t, Fixture: projecttest.New(t, projecttest.Shop+"-- .mcp.json --\n{\"mine\": 1}\n")}}
			prepare(&k)
			k.killAtEachWrite()
		})
	}
}

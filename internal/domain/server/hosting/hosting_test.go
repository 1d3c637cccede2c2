package hosting_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"abumi/internal/adapter/git"
	"abumi/internal/base/fault"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/projecttest"
	"abumi/internal/domain/server/hosting"
)

const shop = projecttest.Shop + "-- .abumi/config.yaml --\nproject: shop\n"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// open reads a project as a request does, until done.
func open(t *testing.T, shelf *hosting.Shelf) (p *project.Project, done func()) {
	ctx, done := context.WithTimeout(t.Context(), time.Hour)
	return must(shelf.Open(ctx, "shop")), done
}

func rule(name string) string {
	return "-- .abumi/rules.yaml --\nrules:\n  " + name + ":\n    forbid: {from: shop.store, to: shop.service}\n"
}

func wantRule(t *testing.T, shelf *hosting.Shelf, name, notice string) {
	t.Helper()
	p, done := open(t, shelf)
	defer done()
	if got := string(must(p.Tree.Read(".abumi/rules.yaml"))); !strings.Contains(got, name+":") {
		t.Errorf("the rules in force lack %s:\n%s", name, got)
	}
	if decisions := must(must(p.Record()).Decisions.All()); len(decisions) != 1 {
		t.Errorf("there are %d decisions", len(decisions))
	}
	for _, got := range []string{p.Serving.Notice, must(shelf.List(t.Context(), nil)).Projects[0].Problem} {
		if !strings.Contains(got, notice) || notice == "" && got != "" {
			t.Errorf("it says %q, want %q", got, notice)
		}
	}
}

func TestTheLastGoodRecordStaysInForce(t *testing.T) {
	projecttest.OnBoth(t, shop, func(t *testing.T, f *projecttest.Fixture) {
		shelf := hosting.Of(f.Host)
		branch := must(shelf.Add(t.Context(), nil, hosting.Source{Source: f.Root})).Branch
		merge := func(files string) {
			f.Write(files)
			f.Commit("Change")
			must(shelf.Sync(t.Context(), nil, ""))
		}
		f.Git("checkout", "--quiet", "-b", "feature")
		merge(rule("unmerged"))
		wantRule(t, shelf, "no-db-from-handlers", "")
		f.Git("checkout", "--quiet", branch)
		merge(rule("merged"))
		wantRule(t, shelf, "merged", "")

		for files, notice := range map[string]string{
			"-- .abumi/rules.yaml --\nrules: [\n":        "rules.yaml",
			"-- .abumi/policy.yaml --\nrulez: {}\n":      "policy.yaml",
			"-- .abumi/config.yaml --\nproject: vault\n": "changes the project's id",
		} {
			merge(files)
			wantRule(t, shelf, "merged", notice)
			wantRule(t, hosting.Of(f.NewHost()), "merged", notice) // a replica that starts afresh
			f.Git("reset", "--quiet", "--hard", "HEAD~")
		}
		merge(rule("mended"))
		wantRule(t, shelf, "mended", "")

		gitDir := filepath.Join(f.Root, ".git")
		must(0, os.Rename(gitDir, gitDir+".away"))
		must(shelf.Sync(t.Context(), nil, ""))
		wantRule(t, shelf, "mended", "cannot be reached")
		fresh := hosting.Of(f.NewHost())
		wantRule(t, fresh, "mended", "but not its code")
		must(0, os.Rename(gitDir+".away", gitDir))
		must(fresh.Sync(t.Context(), nil, ""))
		wantRule(t, fresh, "mended", "")
	})
}

func TestARequestSeesOneCommit(t *testing.T) {
	f := projecttest.New(t, shop)
	shelf := hosting.Of(f.Host)
	must(shelf.Add(t.Context(), nil, hosting.Source{Source: f.Root}))
	held, done := open(t, shelf)
	defer done()
	for i := range 4 {
		f.Write(fmt.Sprintf("-- store/users.go --\npackage store // %d\n", i))
		f.Commit("Change")
		must(shelf.Sync(t.Context(), nil, "shop"))
	}
	if got := string(must(held.Reopen().Tree.Read("store/users.go"))); !strings.Contains(got, "database/sql") {
		t.Errorf("the files changed under a request: %s", got)
	}
	if slots := must(filepath.Glob(filepath.Join(filepath.Dir(held.Root), "[0-9]*"))); len(slots) != 3 {
		t.Errorf("checkouts are not used again: %v", slots)
	}
}

func TestRemovingKeepsTheData(t *testing.T) {
	for name, files := range map[string]string{"with an id": shop, "without": projecttest.Shop} {
		t.Run(name, func(t *testing.T) {
			f := projecttest.New(t, files)
			f.Git("remote", "add", "origin", f.Root)
			personal, shelf := must(f.Open().Store(t.Context())).ID, hosting.Of(f.Host)
			for range 2 {
				id := must(shelf.Add(t.Context(), nil, hosting.Source{Source: filepath.Join(f.Root, "api", "..")})).ID
				if served := must(must(shelf.Open(t.Context(), id)).Store(t.Context())).ID; served != personal {
					t.Errorf("the hosted project's data is under %s, and the personal one's under %s", served, personal)
				}
				must(shelf.Remove(t.Context(), nil, id))
				if _, err := shelf.Open(t.Context(), id); fault.KindOf(err) != fault.NotFound {
					t.Errorf("a removed project: %v", err)
				}
			}
		})
	}
}

func TestWhatCannotBeAdded(t *testing.T) {
	f := projecttest.New(t, shop)
	shelf := hosting.Of(f.Host)
	must(shelf.Add(t.Context(), nil, hosting.Source{Source: f.Root}))
	for source, want := range map[hosting.Source]string{
		{Source: projecttest.New(t, shop).Root}:            "is served from",
		{Source: projecttest.New(t, "-- a.txt --\n").Root}: "has no record",
		{Source: t.TempDir()}:                              "cannot be read",
		{Source: f.Root, Branch: "none"}:                   "no commit on none",
		{Source: f.Root, Folder: "../other"}:               "not inside",
		{Source: "relative/path"}:                          "names no repository",
		{Source: "--upload-pack=true"}:                     "names no repository",
		{Source: "ext::true"}:                              "names no repository",
		{Source: "https://ann:hunter2@127.0.0.1:x/a"}:      "names no repository",
	} {
		if _, err := shelf.Add(t.Context(), nil, source); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%v: %v, want %q", source, err, want)
		}
	}
}

func TestARepositoryIsData(t *testing.T) {
	outside := t.TempDir()
	mark := filepath.Join(outside, "started")
	f := projecttest.New(t, shop+"-- .gitattributes --\n* filter=mark\n")
	must(0, os.WriteFile(filepath.Join(outside, "private"), []byte("private"), 0o600))
	for link, target := range map[string]string{"absolute": outside, "climbing": "../lock", "chain": "absolute/private", "inside": "store/users.go"} {
		must(0, os.Symlink(target, filepath.Join(f.Root, link)))
	}
	f.Commit("Add links")
	settings := filepath.Join(outside, "gitconfig") // as on a server with Git LFS
	must(0, os.WriteFile(settings, fmt.Appendf(nil, "[filter \"mark\"]\nsmudge = touch %s\n", mark), 0o600))
	t.Setenv("GIT_CONFIG_GLOBAL", settings)

	shelf := hosting.Of(f.Host)
	must(shelf.Add(t.Context(), nil, hosting.Source{Source: f.Root}))
	p, done := open(t, shelf)
	defer done()
	for _, path := range []string{mark, filepath.Join(p.Root, "absolute"), filepath.Join(p.Root, "climbing"), filepath.Join(p.Root, "chain")} {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s exists", path)
		}
	}
	must(os.ReadFile(filepath.Join(p.Root, "inside")))
}

func TestCredentialsAreUsedAndNeverShown(t *testing.T) {
	f := projecttest.New(t, shop)
	backend := &cgi.Handler{Path: must(exec.LookPath("git")), Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + f.Root, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=ann"}}
	forge := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ann" || password != "hunter2 $x" {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	defer forge.Close()
	shelf := hosting.Of(f.Host)
	add := func(user string) (hosting.Status, error) {
		return shelf.Add(t.Context(), nil, hosting.Source{Source: strings.Replace(forge.URL, "//", "//"+user+"@", 1) + "/.git"})
	}
	if _, err := add("hunter2"); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("with a wrong token: %v", err)
	}
	if status := must(add("ann:hunter2%20$x")); status.Source != forge.URL+"/.git" {
		t.Errorf("the source is %s", status.Source)
	}

	p, done := open(t, shelf)
	defer done()
	push := func(content, message string) error {
		commit := git.Commit{Parent: p.Git.Head(t.Context()).Commit, Dir: p.Root, Files: git.Versions{"a": []byte(content)}, Message: message, Author: "ann"}
		return p.Git.Push(t.Context(), *p.Serving.Remote, must(p.Git.Store(t.Context(), commit)), "abumi/x")
	}
	must(0, errors.Join(push("1", "first"), push("1", "made anew")))
	if err := push("2", "other"); fault.KindOf(err) != fault.Conflict || f.Git("show", "abumi/x:a") != "1" {
		t.Errorf("pushing over other work: %v", err)
	}
	must(0, filepath.WalkDir(f.Env["ABUMI_HOME"], func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "hunter2") {
			t.Errorf("%s holds the password", path)
		}
		return err
	}))
}

func TestAHugeRecordIsRefused(t *testing.T) {
	var archive strings.Builder
	for n := range 70 {
		fmt.Fprintf(&archive, "-- docs/adr/%04d-long.md --\n%s", 100+n, strings.Repeat("words\n", 1<<20/6))
	}
	f := projecttest.New(t, shop+archive.String())
	if _, err := hosting.Of(f.Host).Add(t.Context(), nil, hosting.Source{Source: f.Root}); err == nil || !strings.Contains(err.Error(), "larger than 64 MB") {
		t.Errorf("got %v", err)
	}
}

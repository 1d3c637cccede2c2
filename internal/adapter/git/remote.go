package git

import (
	"bytes"
	"cmp"
	"context"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
)

// Remote is a repository elsewhere.
type Remote struct {
	URL      string `json:"url"` // without credentials, so it may be shown
	User     string `json:"user,omitempty"`
	Password string `json:"password,omitempty"`
}

// ParseRemote takes a URL, host:path or an absolute path. Its errors never quote the source, which may hold a token.
func ParseRemote(source string) (Remote, error) {
	source = strings.TrimSpace(source)
	unfit := fault.Invalid.Errorf("that names no repository: give an https, ssh, git or file URL with nothing after its path, host:path, or an absolute path")
	switch host, _, scp := strings.Cut(source, ":"); {
	case strings.HasPrefix(source, "-") || strings.ContainsAny(source, "\x00\r\n"):
		return Remote{}, unfit
	case filepath.IsAbs(source):
		return Remote{URL: filepath.Clean(source)}, nil
	case !strings.Contains(source, "://"):
		if !scp || strings.ContainsAny(host, `/\ `) || strings.Contains(source, "::") || strings.Contains(source[len(host):], "@") {
			return Remote{}, unfit
		}
		return Remote{URL: source}, nil
	}
	u, err := url.Parse(source)
	if err != nil || u.RawQuery != "" || u.Fragment != "" {
		return Remote{}, unfit
	}
	password, hasPassword := u.User.Password()
	switch user := u.User.Username(); {
	case strings.ContainsAny(user+password, "\x00\r\n"):
	case u.Scheme == "https" || u.Scheme == "http":
		u.User = nil // a token may stand in the user's place
		return Remote{u.String(), user, password}, nil
	case !hasPassword && (u.Scheme == "ssh" || u.Scheme == "git" || u.Scheme == "file"):
		return Remote{URL: source}, nil
	}
	return Remote{}, unfit
}

// Origin is what [Repo.Origin] gives in a clone of the remote.
func (r Remote) Origin() string { return normalise(r.URL, "") }

// environment hands git the credentials for this host alone, in no file and no process's arguments.
func (r Remote) environment() []string {
	env := []string{"GIT_ALLOW_PROTOCOL=https:http:ssh:git:file", "GIT_ASKPASS=", "SSH_ASKPASS="}
	u, err := url.Parse(r.URL)
	if err != nil || r.User+r.Password == "" {
		return env
	}
	const helper = `!f() { test "$1" = get && printf 'username=%s\npassword=%s\n' "$ABUMI_GIT_USER" "$ABUMI_GIT_PASSWORD"; }; f`
	return append(env, "ABUMI_GIT_USER="+r.User, "ABUMI_GIT_PASSWORD="+r.Password, "GIT_CONFIG_COUNT=2",
		"GIT_CONFIG_KEY_0=credential.helper", "GIT_CONFIG_VALUE_0=", // so that no other helper stores them
		"GIT_CONFIG_KEY_1=credential."+u.Scheme+"://"+u.Host+".helper", "GIT_CONFIG_VALUE_1="+helper)
}

// How long a remote has to say what it holds, and to send or take objects.
const (
	answerTime   = 15 * time.Second
	transferTime = 10 * time.Minute
)

// talk runs a command of git that reaches a remote. Unlike [Repo.Run], it also returns the output of one that fails.
func (r *Repo) talk(ctx context.Context, remote Remote, patience time.Duration, args ...string) (string, error) {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var stderr bytes.Buffer
	cmd := Runner{Repo: r, Env: remote.environment()}.command(limited, args...)
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second
	out, err := cmd.Output()
	switch {
	case err == nil:
		return string(out), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case limited.Err() != nil:
		return "", fault.Unavailable.Errorf("%s gave no answer in %s", remote.URL, patience)
	}
	said := cmp.Or(stderr.String(), err.Error())
	if secret := cmp.Or(remote.Password, remote.User); secret != "" {
		said = strings.ReplaceAll(said, secret, "…")
	}
	return string(out), fault.Unavailable.Errorf("git %s %s: %s", args[0], remote.URL, text.Clip(text.Line(said), 400))
}

// Tip returns where a branch of the remote stands, or its default branch if none is named.
func (r *Repo) Tip(ctx context.Context, remote Remote, branch string) (Head, error) {
	ref := "HEAD"
	if branch != "" {
		ref = "refs/heads/" + branch
	}
	out, err := r.talk(ctx, remote, answerTime, "ls-remote", "--symref", "--end-of-options", remote.URL, ref)
	if err != nil {
		return Head{}, err
	}
	head := Head{Branch: branch}
	for line := range strings.Lines(out) {
		if value, name, _ := strings.Cut(strings.TrimSpace(line), "\t"); name == ref {
			if target, symbolic := strings.CutPrefix(value, "ref: refs/heads/"); symbolic {
				head.Branch = target
			} else {
				head.Commit = value
			}
		}
	}
	if head.Commit == "" || head.Branch == "" {
		return Head{}, fault.NotFound.Errorf("%s has no commit on %s: push one, or name the branch to follow", remote.URL, cmp.Or(branch, "a default branch"))
	}
	return head, nil
}

// Fetch brings in a commit, and the remote's branches as origin/NAME.
func (r *Repo) Fetch(ctx context.Context, remote Remote, commit string) error {
	fetch := func(what string) error {
		_, err := r.talk(ctx, remote, transferTime, "fetch", "--quiet", "--prune", "--no-tags", "--no-recurse-submodules", "--end-of-options", remote.URL, what)
		return err
	}
	if err := fetch("+refs/heads/*:refs/remotes/origin/*"); err != nil || r.Has(ctx, commit) {
		return err
	}
	return fetch(commit) // its branch has been rewritten
}

// Has reports whether the repository holds a commit.
func (r *Repo) Has(ctx context.Context, commit string) bool {
	found, _ := r.Resolve(ctx, commit)
	return found != ""
}

// Push makes a branch of the remote lead to a commit. It never drops what the branch holds,
// and doing it again is harmless, even with a commit of the same files that was made anew.
func (r *Repo) Push(ctx context.Context, remote Remote, commit, branch string) error {
	out, err := r.talk(ctx, remote, transferTime, "push", "--porcelain", "--no-verify", "--end-of-options", remote.URL, commit+":refs/heads/"+branch)
	if err == nil || !strings.Contains(out, "[rejected]") {
		return err
	}
	if tip, err := r.Tip(ctx, remote, branch); err == nil && r.Fetch(ctx, remote, tip.Commit) == nil {
		if _, differs := r.Run(ctx, "diff-tree", "--quiet", "-r", "--end-of-options", commit, tip.Commit); differs == nil {
			return nil
		}
	}
	return fault.Conflict.Errorf("the branch %s of %s holds other work: name another branch", branch, remote.URL)
}

// Locate returns the repository that holds a folder of this machine, and the folder's path in it. The branch is
// the one that work is merged into, since a worktree's HEAD is only where its user happens to be; "" if HEAD will do.
func Locate(ctx context.Context, dir string) (root, folder, branch string) {
	dir = resolve("", dir)
	r := Find(dir)
	if _, err := os.Stat(filepath.Join(dir, "objects", "info")); r == nil || err == nil {
		return dir, "", "" // a bare repository, or none
	}
	upstream, _ := r.Run(ctx, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
	for _, branch = range []string{strings.TrimPrefix(upstream, "origin/"), "main", "master", "trunk", r.Head(ctx).Branch} {
		if branch != "" && r.Has(ctx, "refs/heads/"+branch) {
			break
		}
	}
	return r.Root, strings.Trim(filepath.ToSlash(dir[len(r.Root):]), "/"), branch
}

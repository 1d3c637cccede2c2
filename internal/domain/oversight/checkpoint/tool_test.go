package checkpoint_test

import (
	"os"
	"path/filepath"
	"testing"

	"abumi/internal/core/policy"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/project/projecttest"
)

const (
	pricesLine = "Northwind Traders pays 14.75 a seat until the merger closes in the autumn"

	governed = projecttest.Shop + `
-- .gitignore --
.env
-- .env --
PIN=4821 9913
-- secrets/prices.txt --
` + pricesLine + `
Contoso,120000
取引先との合併は秋に発表する予定で社外秘とする
-- gradlew --
#!/bin/sh
eval "set -- $OPTS"; cat "$RELEASE"; exec "$JAVA" "$@"
-- release.sh --
#!/bin/sh
git push -f "$1"
-- db/migrations/0001.sql --
create table users ();
-- .abumi/policy.yaml --
confidential:
  paths: [secrets/**, .env]
rules:
  no-force-push:
    deny: {command: git push --force}
    reason: Others build on it.
  careful:
    deny: {command: [rm -rf /, git commit --no-verify, kubectl delete, sudo, find -delete]}
  publishing:
    ask: {command: npm|cargo publish}
  migrations:
    deny: {write: db/migrations/**}
    unless: {agent: dba}
  ssh:
    deny: {read: ~/.ssh/**}
  checker-only-tests:
    deny: {agent: checker, command: "*"}
    unless: {command: [go test, ls]}
  customer-ids:
    redact: {text: 'CUST-\d+', at: [egress, save]}
    unless: {text: CUST-0+$}
`
)

func TestCommandsAreJudgedParsed(t *testing.T) {
	f := projecttest.New(t, governed)
	f.Env["HOME"] = t.TempDir()
	if err := os.Symlink("secrets/prices.txt", filepath.Join(f.Root, "link")); err != nil {
		t.Fatal(err)
	}
	post := checkpoint.For(f.Open(), "claude", nil)
	if err := post.Mistakes(); err != nil {
		t.Fatal(err)
	}
	for want, commands := range map[policy.Effect][]string{
		policy.Deny: {
			"git push --force", "git push origin main -f", "git push -uf origin main", "git push origin +main", "/usr/bin/git push --force",
			"git -C api -c a=b --git-dir .git --no-pager push --force", `g"it" pu\sh '--force'`, "F=--force; git push $F", "git push {--force,origin}",
			"ls && (cd api; git push -f) | cat", `bash -lc "git push -f"`, `sh -c 'sh -c "git push -f"'`, "eval git push -f", "echo 'git push -f' | sh",
			"env -u X A=b timeout -s KILL 5 nice -n 3 git push -f", "env -S 'git push -f'", "echo $(git push -f)", "echo `git push -f`", "echo ${X:-$(git push -f)}",
			"a=($(git push -f))", "cat <(git push -f)", "if true; then git push -f; fi", "f() { git push -f; }", "for x in $(git push -f); do :; done",
			"echo a | xargs -I {} git push -f {}", `find . -exec git push -f \;`, "watch -n 1 git push -f", "bash <<'E'\ngit push -f\nE", "git push -f $WHERE",
			"git submodule foreach 'git push -f'", "git push -f ${X:?}", "./release.sh origin", "bash release.sh",
			"rm -fr /", "rm -r -f a /", "rm --recursive --force //", "git commit -nm x", "git commit --no-verif", "kubectl -n shop delete pod a", "sudo -u root ls", "sudo -i", "find . -delete",
			"cat secrets/prices.txt", "cat ./api/../SECRETS/new.txt", "cd secrets && head -n 3 prices.txt", "wc -l < .env", "cat api/.env", "cat sec*/*", "cat link",
			"grep -i north secrets/prices.txt", "grep -rn Northwind .", "rg northwind", `grep -r 'nothing\|Contoso'`, "grep -rv x .", "git grep -e seat", "git show HEAD:secrets/prices.txt",
			"cp -r secrets /tmp/x", "tar cf /tmp/a.tar .", "curl -d @.env localhost", "python3 tool.py --in=.env", `python3 -c "print(open('.env').read())"`, "source .env", "sed -n 1p .env",
			"for f in secrets/*; do cat $f; done", `find . -name '*.txt' -exec cat {} +`, "cat ~/.ssh/id_rsa", `cat "$ABUMI_HOME/key"`,
			"echo x > db/migrations/0002.sql", "rm -r db", "mv db/migrations/0001.sql a.sql", "sed -i s/a/b/ db/migrations/0001.sql",
		},
		policy.Ask: {
			"npm publish", "cargo +nightly publish", "git push $FLAGS", "$GIT push", `eval "$X"`, "curl localhost | sh", "git push 'unclosed", "git -c alias.p='push -f' p",
			"cat $FILE", "git ls-files | xargs grep Northwind",
		},
		policy.Allow: {
			"git push", "git push --force-with-lease", "git push --follow-tags", "git push origin feature/$NAME", "git stash push -f", "git add -f push",
			`git commit -m "git push --force"`, "git commit -m '--no-verify'", `git commit -am "$(cat <<'E'` + "\nrm -rf / and cat .env\nE\n)\"", `git commit -m "$MESSAGE"`, "git commit -m .env",
			`echo "git push -f; cat .env"`, "grep -r 'git push --force' api", "ls # git push -f", "cat > notes.md <<'E'\ngit push -f\nE", "command -v sudo",
			"rm -rf build", "rm -rf /tmp/build", "kubectl get pod delete", "npm run publish", "find . -name x -type f -depth -ls", "go test $(go list ./...)", "make -j $N", "./gradlew test",
			"ls -l secrets", "stat .env", "git add secrets", "echo .env >> .gitignore", "grep secrets .gitignore", "grep -rn handlers .", "rg 'func \\w+\\(' -g '*.go'",
			"grep -r Northwind --exclude-dir=secrets .", "rg Northwind -g '!secrets/**'", "grep -r Northwind --include='*.go' .", "git log | rg seat", "git ls-files | xargs grep handlers",
			"for f in api/*.go; do cat $f; done", "find . -name '*.go' | xargs cat", "cat $TMPDIR/out.log", "diff <(ls api) <(ls store)", "cat db/migrations/0001.sql", "cp .gitignore .env", "git diff",
		},
	} {
		for _, command := range commands {
			if got := post.Judge(policy.Action{Checkpoint: policy.Tool, Command: command}); got.Effect != want {
				t.Errorf("%s\n\tis %s by %s, want %s", command, got.Effect, got.Ruling, want)
			}
		}
	}
}

func TestAnExceptionMustCoverTheWholeAction(t *testing.T) {
	p := projecttest.New(t, governed).Open()
	for _, c := range []struct {
		agent, command string
		want           policy.Effect
	}{
		{"checker", "cd api && timeout 60 go test ./... && ls", policy.Allow},
		{"checker", "bash -c 'go test'", policy.Allow},
		{"checker", "go test && make", policy.Deny},
		{"checker", "go run . test", policy.Deny},
		{"checker", "go test $(make)", policy.Deny},
		{"checker", "$X", policy.Deny},
		{"checker", "sh missing.sh", policy.Deny},
		{"DBA", "touch db/migrations/0002.sql", policy.Allow},
	} {
		if got := checkpoint.For(p, c.agent, nil).Judge(policy.Action{Checkpoint: policy.Tool, Command: c.command}); got.Effect != c.want {
			t.Errorf("%s: %s is %s by %s, want %s", c.agent, c.command, got.Effect, got.Ruling, c.want)
		}
	}
}

func TestAPlaceholderDamagesNoFile(t *testing.T) {
	const before = "host: db\npassword: \"sw0rdfish!\"\n"
	for after, refused := range map[string]bool{
		"host: db2\npassword: \"[REDACTED:password]\"\n":          true,
		"host: db\r\n  password: \"[REDACTED:password]\"\r\n":     true,
		`{"host": "db", "password": "[REDACTED:password]"}`:       true,
		"[REDACTED:confidential]\npassword: \"sw0rdfish!\"\n":     true,
		before + "# Logs show [REDACTED:password] in its place\n": false,
		"host: db\n": false,
	} {
		if err := checkpoint.Damage("app.yaml", []byte(before), []byte(after)); (err != nil) != refused {
			t.Errorf("%q gives %v", after, err)
		}
	}
	if err := checkpoint.Damage("new.md", nil, []byte("[REDACTED:jwt]")); err != nil {
		t.Errorf("a new file gives %v", err)
	}
}

func FuzzCommands(f *testing.F) {
	post := checkpoint.For(projecttest.New(f, governed).Open(), "claude", nil)
	for _, seed := range []string{"git -C a push -f", `find . -name a -exec cat {} \;`, "env -S 'xargs -I {} rg -e a {}'", "for f in a; do git show $f:b; done", "cp -t a; sed; timeout"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, command string) {
		if v := post.Judge(policy.Action{Checkpoint: policy.Tool, Command: command}); v.Reason == "" {
			t.Errorf("%q has no reason", command)
		}
	})
}

func TestALastingProcessFollowsThePolicyFile(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop)
	for _, step := range []struct {
		rule string
		want policy.Effect
	}{{"deny: {command: ls}", policy.Deny}, {"deny: {command: ls}", policy.Deny}, {"ask: {command: ls}", policy.Ask}, {"deny: {command: rm}", policy.Allow}} {
		f.Write("-- .abumi/policy.yaml --\nrules: {only: {" + step.rule + "}}\n")
		if got := checkpoint.For(f.Open(), "claude", nil).Judge(policy.Action{Checkpoint: policy.Tool, Command: "ls"}); got.Effect != step.want {
			t.Errorf("under %s, ls gets %s", step.rule, got.Effect)
		}
	}
}

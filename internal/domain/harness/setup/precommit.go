package setup

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/base/ospath"
)

const (
	preCommit  = "pre-commit"
	checkBegin = "# >>> abumi setup --git\n"
	checkEnd   = "# <<< abumi\n"

	// newHook starts a hook that setup made. It runs the hook that was there, if that had to move.
	newHook = "#!/bin/sh\n"
	chain   = "if [ -x \"$0" + movedSuffix + "\" ]; then exec \"$0" + movedSuffix + "\" \"$@\"; fi\n"

	movedSuffix = ".before-abumi"
)

// check gives the lines that check this project. They pass where abumi is not
// installed, in a branch or a repository that has no record, and when the
// script runs as another hook that is linked to it.
func (s Site) check() string {
	record, command := ".abumi", "abumi"
	if dir, _ := s.inRepo(s.Root); dir != "." {
		quoted := "'./" + strings.ReplaceAll(dir, "'", `'\''`) + "'"
		record, command = quoted+"/.abumi", "abumi -C "+quoted
	}
	return checkBegin +
		`case "${0##*/}" in pre-commit*)` + "\n" +
		"  if [ -d " + record + " ] && command -v abumi >/dev/null; then " + command + " check --staged || exit; fi ;;\n" +
		"esac\n" + checkEnd
}

// checksIn finds the checks of every project in a hook.
func checksIn(hook []byte) [][]byte {
	var checks [][]byte
	begin, end := []byte(withLineEndsOf(hook, checkBegin)), []byte(withLineEndsOf(hook, checkEnd))
	for _, part := range bytes.Split(hook, begin)[1:] {
		if lines, _, ok := bytes.Cut(part, end); ok {
			checks = append(checks, slices.Concat(begin, lines, end))
		}
	}
	return checks
}

// preCommitFile gives the script that git runs before a commit, or that husky runs for it.
func (s Site) preCommitFile(ctx context.Context) (name string, husky bool, err error) {
	if s.repo == nil {
		return "", false, fault.Invalid.Errorf("%s is not in a git repository: run `git init`, or leave out --git", s.Root)
	}
	dir, err := s.repo.Run(ctx, "rev-parse", "--git-path", "hooks")
	if err != nil {
		return "", false, err
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(s.repo.Root, dir)
	}
	// husky rewrites all that is in its folder "_", and runs the scripts beside that.
	if husky = filepath.Base(dir) == "_" && (filepath.Base(filepath.Dir(dir)) == ".husky" || ospath.Exists(filepath.Join(dir, "h"))); husky {
		dir = filepath.Dir(dir)
	}
	name = filepath.Join(dir, preCommit)
	if rel, ok := ospath.Inside(s.Root, name); ok {
		name = rel
	}
	return name, husky, nil
}

// PreCommit gives the hook that holds this project's check, or "".
func (s Site) PreCommit(ctx context.Context) string {
	name, _, err := s.preCommitFile(ctx)
	if hook, _ := readFile(s.path(name)); err != nil || !bytes.Contains(hook, []byte(withLineEndsOf(hook, s.check()))) {
		return ""
	}
	return name
}

// addPreCommit puts the check first, since a hook may end in exec or exit.
func (p *plan) addPreCommit(ctx context.Context) error {
	name, husky, err := p.preCommitFile(ctx)
	if err != nil {
		return err
	}
	f, err := p.open(ctx, name)
	if err != nil {
		p.note(f, err)
		return nil
	}
	check := withLineEndsOf(f.before, p.check())
	first, rest, ended := strings.Cut(string(f.before), "\n")
	switch {
	case bytes.Contains(f.before, []byte(check)):
	case f.before == nil:
		f.after, f.mode = []byte(newHook+check+chain), 0o777
	case !husky && !executable(f.real):
		p.note(f, errors.New("git skips this hook, since it is not executable; make it so, or remove it"))
	case !strings.HasPrefix(first, "#!") && (husky || !bytes.Contains(f.before, []byte{0})):
		f.after = slices.Concat([]byte(check), f.before)
	case ended && isShell(first):
		f.after = []byte(first + "\n" + check + rest)
	case husky || ospath.Exists(f.real+movedSuffix) || f.real != filepath.Join(p.realPath(filepath.Dir(name)), preCommit):
		p.note(f, errors.New("this is no shell script; have it run `abumi check --staged` itself"))
	default:
		return p.moveAside(f, newHook+p.check()+chain)
	}
	return nil
}

// moveAside replaces a hook in another language with a script that ends by running it.
func (p *plan) moveAside(f *file, script string) error {
	info, err := os.Stat(f.real)
	if err != nil {
		return err
	}
	moved := &file{name: f.name + movedSuffix, real: f.real + movedSuffix, after: f.before, mode: info.Mode().Perm()}
	p.files = slices.Insert(p.files, 0, moved) // written before the original is replaced
	f.after = []byte(script)
	return nil
}

func (p *plan) removePreCommit(ctx context.Context) {
	name := p.PreCommit(ctx)
	if name == "" {
		return
	}
	f, err := p.open(ctx, name)
	if err != nil {
		p.note(f, err)
		return
	}
	f.after = append([]byte{}, bytes.Replace(f.before, []byte(withLineEndsOf(f.before, p.check())), nil, 1)...)
	if canonical(f.after) != canonical([]byte(newHook+chain)) {
		return
	}
	moved := &file{name: name + movedSuffix, real: f.real + movedSuffix}
	if moved.before, err = readFile(moved.real); err != nil {
		p.note(moved, err)
	}
	f.after = moved.before
	p.files = append(p.files, moved)
}

func executable(file string) bool {
	info, err := os.Stat(file)
	return err == nil && (runtime.GOOS == "windows" || info.Mode()&0o111 != 0)
}

func isShell(shebang string) bool {
	return slices.ContainsFunc(strings.Fields(strings.TrimPrefix(shebang, "#!")), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "ash", "ksh", "zsh"}, path.Base(word))
	})
}

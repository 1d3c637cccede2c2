package setup_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"abumi/internal/domain/harness/setup"
)

func TestPreCommitRunsBesideTheHookThatWasThere(t *testing.T) {
	for name, c := range map[string]struct{ hooksPath, file, script string }{
		"none":             {},
		"shell with exec":  {"", ".git/hooks/pre-commit", "#!/usr/bin/env sh\nexec echo theirs"},
		"no shebang":       {"", ".git/hooks/pre-commit", "echo theirs\n"},
		"another language": {"", ".git/hooks/pre-commit", "#!/bin/cat\ntheirs\n"},
		"hooks path":       {"tools/hooks", "tools/hooks/pre-commit", "#!/bin/sh\necho theirs\nexit 0\n"},
		"husky":            {".husky/_", ".husky/pre-commit", "echo theirs\n"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, nil)
			script := func(name, content string) {
				s.put(name, content)
				s.must(os.Chmod(s.path(name), 0o750))
			}
			s.put(".git/hooks/", "")
			script("bin/abumi", "#!/bin/sh\necho \"abumi $*\"\nexit $VERDICT\n")
			if c.hooksPath != "" {
				s.Git("config", "core.hooksPath", c.hooksPath)
			}
			if name == "husky" {
				script(".husky/_/pre-commit", "#!/bin/sh\nsh -e .husky/pre-commit\n")
				s.put(c.file, c.script)
			} else if c.file != "" {
				script(c.file, c.script)
			}
			before := s.snapshot()
			for _, wantChange := range []bool{true, false} {
				report, err := s.at().Wire(t.Context(), setup.Request{Git: true})
				if s.must(err); (len(report.Changes) > 0) != wantChange {
					t.Errorf("changes = %v", report.Changes)
				}
			}

			for verdict, passes := range map[string]bool{"0": true, "1": false} {
				commit := exec.Command("git", "-c", "user.name=T", "-c", "user.email=t@example.com", "-c", "commit.gpgSign=false", "commit", "--allow-empty", "-qm", "Try")
				commit.Dir = s.Root
				commit.Env = append(os.Environ(), "VERDICT="+verdict, "PATH="+s.path("bin")+string(filepath.ListSeparator)+os.Getenv("PATH"))
				out, err := commit.CombinedOutput()
				if (err == nil) != passes || !strings.Contains(string(out), "abumi check --staged") || strings.Contains(string(out), "theirs") != (passes && c.file != "") {
					t.Errorf("with verdict %s: %v\n%s", verdict, err, out)
				}
			}
			s.unwire()
			s.wantSnapshot(before)
		})
	}
}

func TestPreCommitFromAWorktreeGoesToTheSharedHooks(t *testing.T) {
	s := newSite(t, nil)
	shared, linked := s.path(".git/hooks/pre-commit"), filepath.Join(t.TempDir(), "linked")
	s.Git("config", "--unset", "core.hooksPath")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	s.Git("worktree", "add", "--quiet", linked)
	s.Root = linked
	_, err := s.at().Wire(t.Context(), setup.Request{Git: true})
	s.must(err)
	if got := s.at().PreCommit(t.Context()); got != shared {
		t.Errorf("the check is in %q, want %q", got, shared)
	}
}

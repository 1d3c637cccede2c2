package guard

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/adapter/git"
	"abumi/internal/core/tree"
	"abumi/internal/domain/shell"
)

// changedSince returns, with its old content, each file that has changed since a
// snapshot, except what git brought and what another agent wrote.
func (s *site) changedSince(ctx context.Context, snap snapshot, script shell.Script) (map[string][]byte, error) {
	suspects := map[string]git.Dirty{}
	for file := range snap.Files {
		suspects[file] = git.Dirty{}
	}
	if !snap.Only {
		if err := s.widen(ctx, suspects, snap, script); err != nil {
			return nil, err
		}
	}
	old := map[string][]byte{}
	var files, blobs []string
	for file, d := range suspects {
		was, wasDirty := snap.Files[file]
		switch now := tree.StatFile(s.abs(file)); {
		case wasDirty && now == was, !wasDirty && now != (tree.Stamp{}) && now.Changed < snap.taken, s.claimedByAnother(file, snap.taken):
		case was != (tree.Stamp{}):
			if kept, err := os.ReadFile(s.copyOf(file, was)); err == nil {
				old[file] = append([]byte{}, kept...)
			}
		case !wasDirty && d.Blob != "":
			files, blobs = append(files, file), append(blobs, d.Blob)
		default:
			old[file] = nil
		}
	}
	if len(blobs) == 0 {
		return old, nil
	}
	contents, err := s.p.Git.Blobs(ctx, blobs)
	for i, file := range files {
		old[file] = contents[i]
	}
	return old, err
}

// widen adds to suspects what is dirty now or was committed meanwhile, and takes out what git may have written.
func (s *site) widen(ctx context.Context, suspects map[string]git.Dirty, snap snapshot, script shell.Script) error {
	dirty, err := s.dirty(ctx)
	if err != nil || s.p.Git == nil {
		maps.Copy(suspects, dirty)
		return err
	}
	moves := s.p.Git.MovesSince(ctx, snap.Mark)
	if moves.Stashed || runsGit(script, "stash") {
		clear(suspects) // a stash can bring any file, in any state
		return nil
	}
	if moves.Brought || runsGit(script, "pull", "merge", "rebase", "checkout", "switch", "restore", "reset", "cherry-pick", "revert", "am") {
		// Git leaves a file clean, staged or in conflict, unless it was dirty already.
		maps.DeleteFunc(dirty, func(file string, d git.Dirty) bool {
			return d.Staged || d.Unmerged || snap.Files[file] != (tree.Stamp{}) || runsGit(script, "restore", "reset")
		})
		clear(suspects)
		maps.Copy(suspects, dirty)
		return nil
	}
	maps.Copy(suspects, dirty)
	if n := len(moves.Commits); n > 0 && snap.Mark.Commit != "" {
		committed, err := s.p.Git.Committed(ctx, snap.Mark.Commit, moves.Commits[n-1][1])
		if err != nil {
			return err
		}
		maps.Copy(suspects, s.inProject(committed))
	}
	return nil
}

func runsGit(script shell.Script, commands ...string) bool {
	return slices.ContainsFunc(script.Calls, func(c shell.Call) bool {
		operands := c.Operands("-C", "-c")
		return c.Program == "git" && len(operands) > 0 && slices.Contains(commands, operands[0])
	})
}

// claim tells other agents' guards in this worktree that these files are this agent's doing.
func (s *site) claim(files map[string][]byte) {
	const most = 200
	for _, file := range slices.Sorted(maps.Keys(files))[:min(len(files), most)] {
		// Without the claim, another agent is only asked whether the change was its own.
		_ = keep(guardDir(s.p, "claims", digest(file)), []byte(s.talk.key+" "+digest(string(files[file]))))
	}
}

// claimedByAnother reports whether another agent has written the file since a time, or had announced what it now holds.
func (s *site) claimedByAnother(file string, since int64) bool {
	claim := guardDir(s.p, "claims", digest(file))
	key, content, _ := strings.Cut(string(readFile(claim)), " ")
	if key == "" || key == s.talk.key {
		return false
	}
	return tree.StatFile(claim).Changed >= since || content == digest(string(readFile(s.abs(file))))
}

// evidence returns the text that could name the files that a command writes: the command, and the scripts that it runs.
func (s *site) evidence(script shell.Script) string {
	var all strings.Builder
	all.WriteString(s.event.Command)
	for _, w := range slices.Concat(s.event.Writes, script.Writes) {
		all.WriteString("\n" + filepath.ToSlash(w.Path))
	}
	for _, call := range script.Calls {
		if !call.Opaque {
			continue
		}
		for _, arg := range append(call.Operands(), call.Path) {
			if !filepath.IsAbs(arg) {
				arg = filepath.Join(s.event.Dir, arg)
			}
			if tree.StatFile(arg).Size <= maxCopy && all.Len() < 8*maxCopy {
				all.WriteString("\n" + call.String() + "\n" + string(readFile(arg)))
			}
		}
	}
	return all.String()
}

// names reports whether evidence holds a file's path, or its name as a word of its own.
func names(evidence, file string) bool {
	if strings.Contains(evidence, file) {
		return true
	}
	return slices.ContainsFunc([]string{" ", `"`, "'", "./"}, func(before string) bool { return strings.Contains(evidence, before+path.Base(file)) })
}

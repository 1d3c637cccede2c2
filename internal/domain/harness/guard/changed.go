package guard

import (
	"bytes"
	"context"
	"os"
	"slices"

	"abumi/internal/adapter/git"
	"abumi/internal/core/tree"
	"abumi/internal/domain/oversight/shell"
)

// changed is a file that is not as a snapshot had it.
type changed struct {
	old []byte // nil if there was no such file
	origin
	pending bool // it had uncommitted changes that this agent had not made
}

// suspect is a file that may have changed.
type suspect struct {
	blob string // its content in the commit of the time
	origin
}

// origin is what git may have had to do with a change.
type origin struct {
	byGit bool // git may have written it
	moved bool // and HEAD has moved with it, as in a pull
}

// changedSince returns the files that have changed since a snapshot, except what another agent wrote.
func (s *site) changedSince(ctx context.Context, snap snapshot) (map[string]changed, error) {
	suspects, err := s.suspects(ctx, snap)
	if err != nil {
		return nil, err
	}
	found := map[string]changed{}
	var files, blobs []string
	for file, d := range suspects {
		was, wasDirty := snap.Files[file]
		switch now := tree.StatFile(s.abs(file)); {
		case wasDirty && now == was, !wasDirty && now != (tree.Stamp{}) && now.Changed < snap.taken, s.claimedByAnother(file, snap.taken):
		case was != (tree.Stamp{}):
			if kept, err := os.ReadFile(s.copyOf(file, was)); err == nil && (now == tree.Stamp{} || !bytes.Equal(kept, readFile(s.abs(file)))) {
				claimant, _ := s.claimOn(file)
				found[file] = changed{old: append([]byte{}, kept...), origin: d.origin, pending: claimant != s.key && s.p.Git != nil}
			}
		case !wasDirty && d.blob != "":
			files, blobs = append(files, file), append(blobs, d.blob)
		default:
			found[file] = changed{origin: d.origin}
		}
	}
	if len(found)+len(files) > 0 {
		s.openAhead(ctx, s.p)
	}
	if len(blobs) == 0 {
		return found, nil
	}
	contents, err := s.p.Git.Blobs(ctx, blobs)
	if err != nil {
		return nil, err
	}
	for i, file := range files {
		found[file] = changed{old: contents[i], origin: suspects[file].origin}
	}
	return found, nil
}

// suspects returns what was dirty at the snapshot, is dirty now, or was committed here meanwhile.
func (s *site) suspects(ctx context.Context, snap snapshot) (map[string]suspect, error) {
	var moves git.Moves
	var dirty map[string]git.Dirty
	var err error
	if !snap.Only {
		if dirty, err = s.dirty(); err != nil {
			return nil, err
		}
		moves = s.p.Git.MovesSince(ctx, snap.Mark)
	}
	// A stash or a reset can leave any file in any state. Otherwise git leaves
	// a file clean, staged or in conflict, unless it was dirty already.
	anyhow := snap.Git == anyState || moves.Stashed
	brought := anyhow || snap.Git == bringsFiles || moves.Brought
	from := func(byGit bool) origin { return origin{byGit, byGit && moves.Brought} }
	suspects := map[string]suspect{}
	for file, d := range dirty {
		suspects[file] = suspect{blob: d.Blob, origin: from(anyhow || brought && (d.Staged || d.Unmerged))}
	}
	for _, commit := range slices.Backward(moves.Commits) { // the first has the oldest content
		committed, err := s.p.Git.Committed(ctx, commit[0], commit[1])
		if err != nil {
			return nil, err
		}
		for file, d := range s.inProject(committed) {
			suspects[file] = suspect{blob: d.Blob, origin: from(brought)}
		}
	}
	for file := range snap.Files {
		suspects[file] = suspect{origin: from(brought)}
	}
	return suspects, nil
}

// gitUse is how far a command's use of git may change files.
type gitUse int

const (
	bringsFiles gitUse = iota + 1
	anyState
)

func gitUseOf(script shell.Script) (use gitUse) {
	for _, call := range script.Calls {
		switch command := call.Git(); {
		case !call.Opaque:
		case slices.Contains([]string{"stash", "restore", "reset"}, command):
			use = anyState
		case slices.Contains([]string{"pull", "merge", "rebase", "checkout", "switch", "cherry-pick", "revert", "am"}, command):
			use = max(use, bringsFiles)
		}
	}
	return use
}

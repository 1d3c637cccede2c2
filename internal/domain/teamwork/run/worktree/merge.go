package worktree

import (
	"context"
	"strings"

	"abumi/internal/adapter/git"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
)

// Offer is work that a person has approved.
type Offer struct {
	Base, Commit string // its diff
	Into         string // a branch; empty for the detached head of the worktree that merges
	Branch       string // the run's own
	Message      string
	Remote       *git.Remote // if set, the branch is that one's, and the merge is pushed
}

// Target returns the commit that the work would be merged with.
func (g Git) Target(ctx context.Context, o Offer) (string, error) {
	ref := "refs/heads/" + o.Into
	switch {
	case o.Remote != nil:
		tip, err := g.Tip(ctx, *o.Remote, o.Into)
		if err == nil && !g.Has(ctx, tip.Commit) {
			err = g.Fetch(ctx, *o.Remote, tip.Commit)
		}
		if err != nil && ctx.Err() == nil {
			return "", fault.Conflict.Errorf("%w: approve again once the remote answers", err)
		}
		return tip.Commit, err
	case o.Into == "" && g.Head(ctx).Branch != "":
		return "", fault.Conflict.Errorf("the run began on a detached head, and %s is now on a branch: merge %s yourself", g.Root, o.Branch)
	case o.Into == "":
		ref = "HEAD"
	}
	tip, err := g.Resolve(ctx, ref)
	if err == nil && tip == "" {
		err = fault.Conflict.Errorf("the branch %s no longer exists: make it again, or merge %s yourself", o.Into, o.Branch)
	}
	return tip, err
}

// Merge merges an offer. Merging it again changes nothing.
// What a person must clear first, such as a conflict or their own edits, is an error of kind Conflict, and then nothing has changed.
func (g Git) Merge(ctx context.Context, o Offer) (string, error) {
	tip, err := g.Target(ctx, o)
	if err != nil {
		return "", err
	}
	if done, err := g.Contains(ctx, tip, o.Commit); done || err != nil {
		return tip, err
	}
	merged, err := g.combine(ctx, o, tip)
	if err != nil {
		return "", err
	}
	if o.Remote != nil {
		return merged, g.push(ctx, o, merged)
	}
	checkout, err := g.checkoutOf(ctx, o.Into)
	if err != nil {
		return "", err
	}
	if checkout == "" {
		err = g.do(ctx, "update-ref", "-m", "abumi: merge "+o.Branch, "refs/heads/"+o.Into, merged, tip)
	} else {
		// Git refuses, and changes nothing, if a file that it would write has been edited.
		err = Of(&git.Repo{Root: checkout}).do(ctx, "merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", merged)
	}
	if err != nil && ctx.Err() == nil {
		return "", fault.Conflict.Errorf("%w: commit or stash what is in the way, and approve again", err)
	}
	return merged, err
}

// combine returns the commit that adds just the offer's diff to tip, without touching any worktree.
func (g Git) combine(ctx context.Context, o Offer, tip string) (string, error) {
	if based, err := g.Contains(ctx, tip, o.Base); err != nil {
		return "", err
	} else if !based {
		return "", fault.Conflict.Errorf("the history of %s has been rewritten, so the merge would bring more than was shown: answer revise, to have the team catch up", o.Into)
	}
	if ahead, err := g.Contains(ctx, o.Commit, tip); ahead || err != nil {
		return o.Commit, err
	}
	out, err := g.git().List(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", tip, o.Commit)
	if git.SaidNo(err) && len(out) > 0 {
		return "", fault.Conflict.Errorf("%s has moved on, and conflicts in %s: answer revise, to have the team resolve that", o.Into, text.Some(out[1:], 10))
	} else if err != nil {
		return "", fault.Conflict.Errorf("%s has moved on, and %w: use git 2.38 or later, or answer revise, to have the team catch up", o.Into, err)
	}
	return g.git().Run(ctx, "commit-tree", "-p", tip, "-p", o.Commit, "-m", o.Message, out[0])
}

func (g Git) push(ctx context.Context, o Offer, merged string) error {
	err := g.Push(ctx, *o.Remote, merged, o.Into)
	if err == nil || ctx.Err() != nil {
		return err
	}
	if fault.KindOf(err) == fault.Conflict {
		return fault.Conflict.Errorf("%s moved on during the merge: approve again", o.Into)
	}
	if g.Push(ctx, *o.Remote, o.Commit, o.Branch) == nil {
		return fault.Conflict.Errorf("%w: the work has been pushed as the branch %s, for a pull request", err, o.Branch)
	}
	return fault.Conflict.Errorf("%w: let the server push, and approve again", err)
}

// checkoutOf returns the worktree that has a branch checked out, or "".
func (g Git) checkoutOf(ctx context.Context, branch string) (string, error) {
	if branch == "" {
		return g.Root, nil
	}
	out, err := g.alone(ctx, "worktree", "list", "--porcelain")
	dir := ""
	for line := range strings.SplitSeq(out, "\n") {
		if path, ok := strings.CutPrefix(line, "worktree "); ok {
			dir = path
		} else if line == "branch refs/heads/"+branch && exists(dir) {
			return dir, nil
		}
	}
	return "", err
}

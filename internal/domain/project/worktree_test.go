package project_test

import (
	"testing"

	"abumi/internal/domain/project"
	"abumi/internal/domain/project/projecttest"
)

type index struct{ closed bool }

func (x *index) Close() error {
	x.closed = true
	return nil
}

func TestForgetLetsGoOfOneWorktreeAlone(t *testing.T) {
	type key struct{}
	p := projecttest.New(t, projecttest.Shop).Open()
	create := func() *index { return new(index) }
	own, shared := project.KeepFor(p, key{}, create), project.Keep(p.Host, key{}, create)
	if p.Forget(p.Root + "-other"); project.KeepFor(p, key{}, create) != own {
		t.Error("another worktree's end took this one's value")
	}
	if p.Forget(p.Root); !own.closed || shared.closed || project.KeepFor(p, key{}, create) == own {
		t.Errorf("closed: its own %v, the host's %v", own.closed, shared.closed)
	}
}

func TestAnotherWorktreeOfAHostedProjectIsAtNoFixedCommit(t *testing.T) {
	f := projecttest.New(t, projecttest.Shop)
	p, _ := openAt(t, f, f.Root)
	p.Serving = &project.Serving{ID: "p_shop", Commit: "4c2e"}
	if there := p.In(p.Git).Serving; there.ID != "p_shop" || there.Commit != "" || p.Serving.Commit != "4c2e" {
		t.Errorf("the worktree is served as %+v, and the project as %+v", there, p.Serving)
	}
}

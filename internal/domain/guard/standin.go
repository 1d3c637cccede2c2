package guard

import (
	"context"

	"abumi/internal/core/policy"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// withSoundRecord returns the project that is to be judged by, or nil. While its record has
// mistakes, as in the middle of a merge, that of the last commit stands in.
func (g *Guard) withSoundRecord(ctx context.Context, p *project.Project) *project.Project {
	_, mistakes := p.Record()
	if mistakes == nil {
		return p
	}
	if committed := withCommittedRecord(ctx, p); committed != nil {
		g.say(&g.notices, "the guard goes by the last commit's record until this is mended:\n"+mistakes.Error())
		return committed
	}
	g.say(&g.notices, "the guard is off until the record is mended:\n"+mistakes.Error())
	return nil
}

func withCommittedRecord(ctx context.Context, p *project.Project) *project.Project {
	if p.Git == nil {
		return nil
	}
	versions, err := p.Git.AtCommit(ctx, p.Root+"/"+record.Folder, "HEAD")
	if err != nil {
		return nil
	}
	files := map[string][]byte{}
	for name, content := range versions {
		files[record.Folder+"/"+name] = content
	}
	delete(files, policy.File) // its sound rules hold by themselves
	committed := p.Reopen()
	committed.Tree = tree.Overlay(p.Tree, files)
	if _, err := committed.RequireRecord(); err != nil {
		return nil
	}
	return committed
}

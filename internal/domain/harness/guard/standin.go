package guard

import (
	"context"

	"abumi/internal/core/model"
	"abumi/internal/core/policy"
	"abumi/internal/core/record"
	"abumi/internal/core/rule"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// withSoundRecord returns the project that is to be judged by, or nil. While its record has
// mistakes, as in the middle of a merge, that of the last commit stands in. Failing that, the
// rules are set aside, so that a slip in a new record does not also open the record to the agent.
func (g *Guard) withSoundRecord(ctx context.Context, p *project.Project) *project.Project {
	_, mistakes := p.Record()
	if mistakes == nil {
		return p
	}
	if committed := withCommittedRecord(ctx, p); committed != nil {
		g.say(&g.notices, "the guard goes by the last commit's record until this is mended:\n"+mistakes.Error())
		return committed
	}
	if bare := withoutRules(p); bare != nil {
		g.say(&g.notices, "the guard checks no rule until this is mended:\n"+mistakes.Error())
		return bare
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
	return soundWith(p, files)
}

// withoutRules keeps the model if it is sound, since leases go by it.
func withoutRules(p *project.Project) *project.Project {
	files := map[string][]byte{rule.File: {}}
	if bare := soundWith(p, files); bare != nil {
		return bare
	}
	for _, file := range model.Files(p.Tree) {
		files[file] = nil
	}
	return soundWith(p, files)
}

// soundWith returns the project with other content in some files, or nil if its record has mistakes even so.
func soundWith(p *project.Project, files map[string][]byte) *project.Project {
	other := p.Reopen()
	other.Tree = tree.Overlay(p.Tree, files)
	if _, err := other.RequireRecord(); err != nil {
		return nil
	}
	return other
}

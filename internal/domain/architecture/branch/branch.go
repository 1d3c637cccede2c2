// Package branch checks what a branch, or the next commit, adds to a project.
//
// Every state of the code is the work tree with the files that differ laid over
// it, so git is asked only for those, and the rest comes from the scanner's cache.
package branch

import (
	"context"
	"maps"
	"slices"
	"strings"

	"abumi/internal/adapter/git"
	"abumi/internal/base/fault"
	"abumi/internal/core/conformance"
	"abumi/internal/core/graph"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// Since reports what the work tree adds to the commit where it left ref. It is
// judged by the record that ref has now, so a branch cannot loosen its own rules,
// model, settings or baseline. Only where ref has none that can be read does the branch's serve.
func Since(ctx context.Context, p *project.Project, ref string, options conformance.Options) (*conformance.Report, error) {
	if p.Git == nil {
		return nil, outsideGit(p)
	}
	p.ListAhead()
	tip, shared, err := p.Git.ForkPoint(ctx, ref)
	if err != nil {
		return nil, err
	}
	atFork, err := p.Git.AtCommit(ctx, p.Root, shared)
	if err != nil {
		return nil, err
	}
	atTip := atFork
	if tip != shared {
		if atTip, err = p.Git.AtCommit(ctx, p.Root, tip); err != nil {
			return nil, err
		}
	}
	rec, remark, err := governing(p, tree.Overlay(p.Tree, atTip), ref)
	if err != nil {
		return nil, err
	}
	tracked, err := p.Git.Tracked(ctx, p.Root)
	if err != nil {
		return nil, err
	}
	// What is merged is what git tracks, whatever is ignored.
	report, err := compare(ctx, p, rec, tree.Including(p.Tree, tracked), atFork, options)
	if err != nil {
		return nil, err
	}
	if remark == "" && slices.ContainsFunc(slices.Collect(maps.Keys(atFork)), inRecord) {
		remark = "this branch changes the record, and was judged by the one in " + ref
	}
	if remark != "" {
		report.Merge(&conformance.Report{Notices: []conformance.Notice{{
			Kind: conformance.ChangedRecord, File: record.Folder, Message: remark, Fix: "review the change to the record; it binds once it is merged",
		}}})
	}
	return report, nil
}

func inRecord(file string) bool { return strings.HasPrefix(file, record.Folder+"/") }

// governing returns the base's record, or else the branch's with a remark on why. The branch's must be sound either way.
func governing(p *project.Project, base tree.Tree, ref string) (rec *record.Record, remark string, err error) {
	if _, err := p.Record(); err != nil {
		return nil, "", err
	}
	remark = ref + " has no record, so this branch was judged by its own"
	if record.Exists(base) {
		if rec, err := record.Load(base); err == nil {
			return rec, "", nil
		}
		remark = "the record in " + ref + " has mistakes, so this branch was judged by its own"
	}
	rec, err = p.RequireRecord()
	return rec, remark, err
}

// Staged reports what the index adds to HEAD, by the record that is staged with it.
func Staged(ctx context.Context, p *project.Project, options conformance.Options) (*conformance.Report, error) {
	if p.Git == nil {
		return nil, outsideGit(p)
	}
	p.ListAhead()
	atIndex, err := p.Git.AtIndex(ctx, p.Root)
	if err != nil {
		return nil, err
	}
	atHead, err := p.Git.BeforeStaging(ctx, p.Root)
	if err != nil {
		return nil, err
	}
	staged := tree.Overlay(p.Tree, atIndex)
	rec, err := record.Load(staged)
	if !record.Exists(staged) {
		rec, err = p.RequireRecord() // it has been written, and not yet added
	}
	if err != nil {
		return nil, err
	}
	return compare(ctx, p, rec, staged, atHead, options)
}

// Uncommitted reports what the work tree adds to HEAD, by the record in the work tree.
func Uncommitted(ctx context.Context, p *project.Project, options conformance.Options) (*conformance.Report, error) {
	rec, err := p.RequireRecord()
	if err != nil {
		return nil, err
	}
	p.ListAhead()
	atHead, err := p.Git.AtCommit(ctx, p.Root, "HEAD")
	if err != nil {
		return nil, err
	}
	return compare(ctx, p, rec, p.Tree, atHead, options)
}

func compare(ctx context.Context, p *project.Project, rec *record.Record, after tree.Tree, before git.Versions, options conformance.Options) (*conformance.Report, error) {
	paths := slices.Collect(maps.Keys(before))
	after = tree.Including(after, paths) // a change cannot hide its own files
	scan := func(t tree.Tree) *graph.Scanner { return graph.NewScanner(rec.Config.Narrow(t), p.CacheDir()) }
	options.Thorough = true
	return conformance.Compare(ctx, rec, scan(tree.Overlay(after, before)), scan(after), paths, options)
}

func outsideGit(p *project.Project) error {
	return fault.Invalid.Errorf("%s is not in a git repository, so there is nothing to compare with: check all of it", p.Root)
}

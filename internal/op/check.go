package op

import (
	"bytes"
	"context"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/core/conformance"
	"abumi/internal/core/conformance/report"
	"abumi/internal/core/tree"
	"abumi/internal/domain/architecture/branch"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/project"
)

func checkOperations() []Operation {
	return []Operation{RunConformanceCheck.Operation(), Check.Operation(), WriteBaseline.Operation()}
}

// Findings is the result of a check.
type Findings struct{ conformance.Report }

// Markdown words the findings.
func (f Findings) Markdown() string { return report.Markdown(&f.Report) }

func findings(r *conformance.Report, err error) (Findings, error) {
	if err != nil {
		return Findings{}, err
	}
	return Findings{*r}, nil
}

// ConformanceInput is the files that an agent asks about.
type ConformanceInput struct {
	Files []ProposedFile `json:"files,omitempty" jsonschema:"The files to judge. Leave out to judge all that has changed since the last commit."`
}

// ProposedFile is one file as it would be.
type ProposedFile struct {
	Path    string  `json:"path" jsonschema:"From the project's root."`
	Content *string `json:"content,omitempty" jsonschema:"The whole file as you would write it. Leave out to judge the file as it is."`
	Delete  bool    `json:"delete,omitempty" jsonschema:"The file would be deleted."`
}

// RunConformanceCheck judges files as the guard would.
var RunConformanceCheck = Define(Spec{
	Name: "run_conformance_check", Scope: Read, Profile: Coding,
	Summary: "Check code against the architecture rules, before you write it or before you finish. " +
		"For new content it reports only the violations that it would add, each with its reason and fix. It writes nothing.",
}, runConformanceCheck)

func runConformanceCheck(ctx context.Context, call *Call, in ConformanceInput) (Findings, error) {
	p := call.Project
	rec, err := p.RequireRecord()
	if err != nil {
		return Findings{}, err
	}
	options := conformance.Options{Now: p.Now(), RefuseNewWaivers: true}
	if len(in.Files) == 0 && p.Git.Head(ctx).Commit == "" {
		return findings(conformance.Check(ctx, rec, p.Scanner(), options))
	} else if len(in.Files) == 0 {
		return findings(branch.Uncommitted(ctx, p, options))
	}
	writes, asTheyAre, err := sortFiles(p, in.Files)
	if err != nil {
		return Findings{}, err
	}
	added, err := conformance.Added(ctx, rec, p.Scanner(), writes, options)
	if err != nil || asTheyAre == nil {
		return findings(added, err)
	}
	options.Paths = asTheyAre
	present, err := conformance.Check(ctx, rec, p.Scanner(), options)
	if err == nil {
		added.Merge(present)
	}
	return findings(added, err)
}

// sortFiles tells the files that would change from those that are already as given.
// Nothing is added by those, and to say so would hide what has been written to them.
func sortFiles(p *project.Project, files []ProposedFile) (writes map[string][]byte, asTheyAre []string, err error) {
	writes = map[string][]byte{}
	for _, f := range files {
		path, err := p.Rel(f.Path)
		if err != nil {
			return nil, nil, err
		}
		switch onDisk, _ := p.Tree.Read(path); {
		case f.Delete:
			writes[path] = nil
		case f.Content == nil && p.Tree.Type(path) == tree.Missing:
			return nil, nil, fault.NotFound.Errorf("%q does not exist: give its content", f.Path)
		case f.Content == nil, onDisk != nil && bytes.Equal(onDisk, []byte(*f.Content)):
			asTheyAre = append(asTheyAre, path)
		case p.Tree.Type(path) == tree.Dir:
			return nil, nil, fault.Invalid.Errorf("%q is a folder, and cannot have content: give a file's path", f.Path)
		default:
			writes[path] = append([]byte{}, *f.Content...)
		}
	}
	return writes, asTheyAre, nil
}

// CheckInput says what to check.
type CheckInput struct {
	Paths        []string `json:"paths,omitempty" jsonschema:"Report only on these files and folders, from the project's root."`
	Base         string   `json:"base,omitempty" jsonschema:"Report only what has been added since the work left this branch or commit, judged by its record."`
	Staged       bool     `json:"staged,omitempty" jsonschema:"Report only what the staged changes add."`
	NoNewWaivers bool     `json:"noNewWaivers,omitempty" jsonschema:"With base or staged: a waiver that the change adds excuses nothing."`
}

// Check judges the project as it is.
var Check = Define(Spec{
	Name: "check", Scope: Read, Profile: Full,
	Summary: "Check the whole project, some paths, a branch or the staged changes against the architecture rules.",
}, check)

func check(ctx context.Context, call *Call, in CheckInput) (Findings, error) {
	p := call.Project
	if err := checkpoint.CheckProject(p); err != nil {
		return Findings{}, err
	}
	options := conformance.Options{Now: p.Now(), RefuseNewWaivers: in.NoNewWaivers}
	for _, given := range in.Paths {
		path, err := p.Existing(given)
		if err != nil {
			return Findings{}, err
		}
		options.Paths = append(options.Paths, path)
	}
	switch base := strings.TrimSpace(in.Base); {
	case base != "" && in.Staged:
		return Findings{}, fault.Invalid.Errorf("a check compares with a base or with the last commit, not both: leave one out")
	case base != "":
		return findings(branch.Since(ctx, p, base, options))
	case in.Staged:
		return findings(branch.Staged(ctx, p, options))
	case in.NoNewWaivers:
		return Findings{}, fault.Invalid.Errorf("no waiver is new without something to compare with: give a base, or check what is staged")
	}
	p.ListAhead()
	rec, err := p.RequireRecord()
	if err != nil {
		return Findings{}, err
	}
	return findings(conformance.Check(ctx, rec, p.Scanner(), options))
}

package guard

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"

	"abumi/internal/base/text"
	"abumi/internal/core/conformance"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

func (g *Guard) afterTool(ctx context.Context, here *site) {
	if here != nil {
		here.tie(ctx)
	}
	for _, w := range g.event.Writes {
		g.siteOf(ctx, project.RealPath(w.Path))
	}
	if g.recall(); g.talk == nil {
		return
	}
	name := g.watchName()
	for _, root := range slices.Sorted(maps.Keys(g.talk.Sites)) {
		memo := g.talk.Sites[root]
		if !slices.Contains(memo.Watches, name) {
			continue
		}
		s := g.siteOf(ctx, root)
		if s == nil || s.p.Root != root {
			g.say(&g.notices, fmt.Sprintf("the record in %s was removed or broken while the agent's command ran, so the guard is off there. If that was not you, look at it.", text.Line(root)))
			memo.Watches = nil
			continue
		}
		if !g.event.Failed || g.event.Command != "" { // a command that fails may have written, and an edit has not
			s.review(ctx, name, false)
		}
		if !g.script().Lingers {
			s.unwatch(name)
		}
	}
}

// review tells the agent what its tool added, by the work tree as it now is.
func (s *site) review(ctx context.Context, name string, late bool) {
	snap, ok := s.readSnapshot(name)
	if !ok {
		return
	}
	changes, err := s.changedSince(ctx, snap)
	if err != nil {
		s.Fault(err)
	}
	if snap.Evidence.OnlyGit {
		maps.DeleteFunc(changes, func(_ string, c changed) bool { return c.moved })
	}
	for inner, part := range s.nested(ctx, changes) {
		inner.judgeChanges(ctx, inner.newBlame(snap, part, late))
	}
	if len(changes) > 0 {
		s.judgeChanges(ctx, s.newBlame(snap, changes, late))
	}
}

// nested returns the changes that lie in projects within this one, by their paths there.
func (s *site) nested(ctx context.Context, changes map[string]changed) map[*site]map[string]changed {
	parts := map[*site]map[string]changed{}
	for file, c := range changes {
		dir := path.Dir(file)
		for dir != "." && s.p.Tree.Type(dir+"/"+record.Folder) != tree.Dir {
			dir = path.Dir(dir)
		}
		if dir == "." {
			continue
		}
		if inner := s.siteOf(ctx, s.abs(dir)); inner != nil && inner != s {
			if parts[inner] == nil {
				parts[inner] = map[string]changed{}
			}
			parts[inner][inner.rel(s.abs(file))] = c
		}
	}
	return parts
}

func (s *site) judgeChanges(ctx context.Context, b *blame) {
	old := map[string][]byte{}
	for file, c := range b.changes {
		old[file] = c.old
	}
	files, before := slices.Sorted(maps.Keys(old)), tree.Overlay(s.actual, old)
	rec := s.rec
	if s.reportLoosenings(before, slices.DeleteFunc(slices.Clone(files), func(file string) bool { return b.changes[file].moved })) {
		if earlier, err := record.Load(before); err == nil {
			rec = earlier // a command is judged by the rules that it started under
		}
	}
	report, err := conformance.Compare(ctx, rec, s.p.Scanner().With(old), s.p.Scanner(), files, s.options())
	if err != nil {
		s.Fault(err)
		return
	}
	sure, unsure := b.split(slices.DeleteFunc(report.Findings, s.isOpen))
	own := slices.Clone(b.named)
	for _, f := range sure {
		own = append(own, f.File)
	}
	s.enter(ctx, own)
	s.worked(own)
	s.tell(ctx, sure, unsure)
	contents := map[string][]byte{}
	for _, file := range own {
		if !b.changes[file].byGit {
			contents[file] = readFile(s.abs(file))
		}
	}
	s.wrote(before, contents)
}

// reportLoosenings tells the user of changes to what binds the agent, and reports whether there were any.
func (s *site) reportLoosenings(before tree.Tree, files []string) bool {
	loosened := s.loosenings(before, s.actual, files, nil)
	for _, l := range loosened[:min(len(loosened), 5)] {
		s.say(&s.notices, fmt.Sprintf("%s changed while the agent's command ran, and %s. If that was not you, look at it.", text.Line(l.file), l.how))
	}
	return len(loosened) > 0
}

// tell words new findings: as the agent's own, or as a question.
func (s *site) tell(ctx context.Context, sure, unsure []conformance.Finding) {
	if len(sure) > 0 {
		s.warn("what you just wrote breaks a rule. Mend it before you finish.\n" + list(sure))
	}
	if len(unsure) > 0 {
		s.warn("this appeared while your command ran. " + ifYours + "\n" + list(unsure))
	}
	s.open(ctx, sure, false)
	s.open(ctx, unsure, true)
}

const ifYours = "If your command wrote it, mend it. If not, somebody else is editing: leave it as it is."

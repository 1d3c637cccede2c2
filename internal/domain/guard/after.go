package guard

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"abumi/internal/base/text"
	"abumi/internal/core/conformance"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
	"abumi/internal/domain/shell"
)

func (g *Guard) afterTool(ctx context.Context, here *site) {
	if here != nil {
		here.tie(ctx)
	}
	for _, w := range g.event.Writes {
		g.siteOf(w.Path)
	}
	if g.talk == nil {
		return
	}
	name := digest(g.talk.key, g.event.Call)
	for root, memo := range g.talk.Sites {
		if !slices.Contains(memo.Watches, name) {
			continue
		}
		if s := g.siteOf(root); s != nil {
			script := g.script()
			s.review(ctx, name, script)
			if !script.Lingers {
				s.unwatch(name)
			}
		}
	}
}

// review tells the agent what its tool added, by the work tree as it now is.
func (s *site) review(ctx context.Context, name string, script shell.Script) {
	snap, ok := s.readSnapshot(name)
	if !ok {
		return
	}
	old, err := s.changedSince(ctx, snap, script)
	if err != nil {
		s.Fault(err)
	}
	if len(old) == 0 {
		return
	}
	files := slices.Sorted(maps.Keys(old))
	before := tree.Overlay(s.p.Tree, old)
	rec := s.rec
	if loosened := s.loosenings(before, s.p.Tree, files, nil); len(loosened) > 0 {
		for _, l := range loosened[:min(len(loosened), 5)] {
			s.say(&s.notices, fmt.Sprintf("%s changed while the agent's command ran, and %s. If that was not you, look at it.", text.Line(l.file), l.how))
		}
		if earlier, err := record.Load(before); err == nil {
			rec = earlier // a command is judged by the rules that it started under
		}
	}
	report, err := conformance.Compare(ctx, rec, s.p.Scanner().With(old), s.p.Scanner(), files, conformance.Options{Now: s.p.Now(), RefuseNewWaivers: true})
	if err != nil {
		s.Fault(err)
		return
	}
	evidence := s.evidence(script)
	own := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !snap.Only && !names(evidence, file) })
	s.enter(ctx, own)
	s.worked(own)
	s.tell(ctx, slices.DeleteFunc(report.Findings, s.isOpen), own)
	written := map[string][]byte{}
	for _, file := range own {
		written[file] = readFile(s.abs(file))
	}
	s.claim(written)
}

// tell words new findings: as the agent's own where its tool named the file, and otherwise as a question.
func (s *site) tell(ctx context.Context, findings []conformance.Finding, own []string) {
	var sure, unsure []conformance.Finding
	for _, f := range findings {
		if slices.Contains(own, f.File) {
			sure = append(sure, f)
		} else {
			unsure = append(unsure, f)
		}
	}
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

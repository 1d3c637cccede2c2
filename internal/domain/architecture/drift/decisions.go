package drift

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"abumi/internal/base/fault"
	"abumi/internal/base/glob"
	"abumi/internal/base/parallel"
	"abumi/internal/core/adr"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// absence is something that a decision names and the project lacks.
type absence struct {
	line int
	name string
	code bool   // it is a path or a glob, not an element
	path string // if it is gone only provided that history has this; it may be an example, or another project's
}

// decision is all that an ADR names.
type decision struct {
	Title, Path     string
	Ref             string // finds it in the log
	Line            int
	Elements, Files []string
	Mentions        []adr.Mention
}

// binding returns the decisions that bind. The others are history, and may name what they like.
func binding(p *project.Project, log *adr.Log) ([]decision, error) {
	digest, err := log.Digest()
	if err != nil {
		return nil, err
	}
	decisions := cached(p.CacheFile("drift-decisions"), []string{digest}, func() ([]decision, bool) {
		var all []*adr.Decision
		all, err = log.All()
		all = slices.DeleteFunc(slices.Clone(all), func(d *adr.Decision) bool { return !d.Binds() })
		decisions := make([]decision, len(all))
		parallel.Each(len(all), func(i int) {
			d := all[i]
			ref := d.Path
			if _, err := log.At(ref); err != nil {
				ref = d.ID // its file holds several
			}
			elements, files, mentions := d.Names()
			mentions = slices.DeleteFunc(mentions, func(m adr.Mention) bool { return !m.Path && !strings.Contains(m.Text, ".") })
			decisions[i] = decision{d.String(), d.Path, ref, d.Line, elements, files, mentions}
		})
		again, _ := log.Digest() // a file may have been saved meanwhile
		return decisions, err == nil && again == digest
	})
	return decisions, err
}

// staleDecisions returns the decisions that bind, and for each what it names that is gone.
func (s *survey) staleDecisions(ctx context.Context, p *project.Project) ([]decision, [][]absence, error) {
	decisions, err := binding(p, s.record.Decisions)
	absences, byName := make([][]absence, len(decisions)), sync.OnceValue(s.byName)
	for i, d := range decisions {
		absences[i] = s.absences(d, byName)
	}
	var doubted []string
	for _, a := range slices.Concat(absences...) {
		if a.path != "" {
			doubted = append(doubted, a.path)
		}
	}
	had := onceHad(ctx, p, doubted)
	for i := range absences {
		absences[i] = slices.DeleteFunc(absences[i], func(a absence) bool { return a.path != "" && !slices.Contains(had, a.path) })
	}
	return decisions, absences, err
}

func (s *survey) decisionFindings(ctx context.Context, p *project.Project) (Share, []Finding, error) {
	decisions, absences, err := s.staleDecisions(ctx, p)
	var findings []Finding
	for i, d := range decisions {
		gone := absences[i]
		if len(gone) == 0 {
			continue
		}
		f := Finding{File: d.Path, Line: gone[0].line, Message: d.Title}
		for _, a := range gone {
			f.Evidence = append(f.Evidence, fmt.Sprintf("%s:%d names %s", d.Path, a.line, a.name))
		}
		findings = append(findings, f)
	}
	return Share{StaleDecision, len(findings), len(decisions)}, findings, err
}

func (s *survey) absences(d decision, byName func() map[string][]string) []absence {
	var found []absence
	for _, ref := range d.Elements {
		if e, err := s.record.Model.Find(ref); err == nil && s.isGone(e) || err != nil && fault.KindOf(err) == fault.NotFound {
			found = append(found, absence{line: d.Line, name: ref})
		}
	}
	for _, pattern := range d.Files {
		if !s.matches(pattern) {
			found = append(found, absence{line: d.Line, name: pattern, code: true})
		}
	}
	for _, m := range d.Mentions {
		if !m.Path {
			if s.isGoneID(m.Text, byName) {
				found = append(found, absence{line: m.Line, name: m.Text})
			}
			continue
		}
		g, err := glob.Compile(m.Text)
		if err != nil || g.Base() == "" || s.tree.Type(g.Base()) != tree.Missing || s.matches(m.Text) {
			continue
		}
		// A path may be given from some folder on.
		if slices.ContainsFunc(byName()[path.Base(g.Base())], func(p string) bool { return strings.HasSuffix(p, "/"+g.Base()) }) {
			continue
		}
		found = append(found, absence{m.Line, m.Text, true, g.Base()})
	}
	return found
}

// isGoneID reports whether a name is the id of an element that is gone. A system
// that is called after a folder gives no such clue, since its modules are written alike.
func (s *survey) isGoneID(name string, byName func() map[string][]string) bool {
	i := strings.LastIndexByte(name, '.')
	if i < 0 {
		return false
	}
	if e := s.record.Model.ByID(name); e != nil {
		return s.isGone(e)
	}
	system, _, _ := strings.Cut(name, ".")
	parent := s.record.Model.ByID(name[:i])
	return parent != nil && len(parent.Children) > 0 && parent.Parent != nil && byName()[system] == nil
}

// byName returns every file and folder by its own name.
func (s *survey) byName() map[string][]string {
	index, seen := map[string][]string{}, map[string]bool{".": true}
	for _, file := range s.files {
		for p := file; !seen[p]; p = tree.Parent(p) {
			seen[p], index[path.Base(p)] = true, append(index[path.Base(p)], p)
		}
	}
	return index
}

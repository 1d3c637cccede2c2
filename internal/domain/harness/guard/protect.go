package guard

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"abumi/internal/adapter/client"
	"abumi/internal/base/ospath"
	"abumi/internal/base/text"
	"abumi/internal/core/adr"
	"abumi/internal/core/conformance/waiver"
	"abumi/internal/core/graph"
	"abumi/internal/core/record"
	"abumi/internal/core/tree"
	"abumi/internal/domain/harness/setup"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/oversight/shell"
	"abumi/internal/domain/project"
)

// The names that the guard's own refusals have in alerts.
const (
	recordRule = "(record)"
	personRule = "(a person's command)"
	leaseRule  = "(exclusive lease)"
)

const wayOut = "Only a person changes what binds: call propose_change with the edit and why, or ask the user."

func (c *change) protectFiles(ctx context.Context) {
	found := c.loosenings(c.actual, tree.Overlay(c.actual, c.files), slices.Sorted(maps.Keys(c.files)), c.unsure)
	for _, l := range found[:min(len(found), 5)] {
		c.refuse(ctx, recordRule, l.file, fmt.Sprintf("this write to %s was refused: %s. %s", text.Line(l.file), l.how, wayOut))
	}
}

// loosening is a change to what binds an agent, or to what holds it to that.
type loosening struct{ file, how string }

// loosenings looks at the files in which two trees differ. Of the unsure ones, it knows only that they change.
func (s *site) loosenings(before, after tree.Tree, files, unsure []string) []loosening {
	var found []loosening
	had := map[string]int{} // a waiver may move from one file to another
	for _, file := range files {
		for _, w := range waiversIn(before, file) {
			had[w.Wording()]++
		}
	}
	for _, file := range files {
		old, _ := before.Read(file) // nil stands for no file
		now, _ := after.Read(file)
		if slices.Contains(unsure, file) && bytes.Equal(old, now) {
			now = nil // take the worst that it could become
		}
		if !bytes.Equal(old, now) || (old == nil) != (now == nil) {
			if how := s.loosens(file, before, after, old, now); how != "" {
				found = append(found, loosening{file, how})
			}
		}
		for _, w := range waiversIn(after, file) {
			if had[w.Wording()]--; had[w.Wording()] < 0 && w.Flaw == "" && !s.rec.Tree.Ignored(file) {
				found = append(found, loosening{file, fmt.Sprintf("it adds a waiver on line %d, which excuses nothing when an agent writes it", w.Line)})
			}
		}
	}
	return found
}

func (s *site) loosens(file string, before, after tree.Tree, old, now []byte) string {
	switch {
	case strings.Contains("/"+strings.ToLower(file)+"/", "/"+record.Folder+"/") && !s.rec.Tree.Ignored(file),
		strings.HasPrefix(strings.ToLower(file), record.Folder+"/"):
		return "it is part of the record"
	case setup.IsWiring(file):
		return setup.Disturbs(file, old, now)
	case graph.LanguageOf(file) != nil || !s.amongDecisions(file):
		return ""
	case s.bindsIn(before, file):
		return "it is an accepted decision"
	case s.bindsIn(after, file):
		return "it would be an accepted decision, where an agent may write only a proposed one"
	default:
		return ""
	}
}

func (s *site) amongDecisions(file string) bool {
	if ext := strings.ToLower(path.Ext(file)); !slices.Contains([]string{".md", ".markdown", ".mdx", ".adoc", ".rst"}, ext) {
		return false // finding the folders may walk the tree
	}
	folders, err := s.rec.Decisions.Folders()
	if err != nil {
		s.Fault(err)
	}
	return slices.ContainsFunc(folders, func(folder string) bool { return folder == "." || strings.HasPrefix(file+"/", folder+"/") })
}

func (s *site) bindsIn(t tree.Tree, file string) bool {
	folders, _ := s.rec.Decisions.Folders() // amongDecisions has reported any error
	all, err := adr.Open(t, folders).All()
	if err != nil {
		s.Fault(err)
	}
	return slices.ContainsFunc(all, func(d *adr.Decision) bool { return d.Path == file && d.Binds() })
}

func waiversIn(t tree.Tree, file string) []waiver.Waiver {
	language := graph.LanguageOf(file)
	if language == nil {
		return nil
	}
	src, _ := t.Read(file)
	if src = text.View(src); !bytes.Contains(src, []byte(graph.WaiverMark)) {
		return nil
	}
	return waiver.Read(src, language.Outline(file, src).Spans)
}

// protectUserFile looks after the client's settings in the user's home, and abumi's own data.
func (s *site) protectUserFile(ctx context.Context, file string, content []byte, certainty client.Certainty) {
	under := func(dir string) (string, bool) {
		rel, ok := ospath.Inside(project.RealPath(dir), file)
		return rel, ok && dir != ""
	}
	if _, inProject := under(s.p.Root); inProject {
		return
	}
	how := ""
	if rel, ok := under(s.p.Getenv("HOME")); ok && setup.IsWiring(rel) {
		if certainty == client.Unknown {
			content = nil
		}
		how = setup.Disturbs(rel, readFile(file), content)
	}
	if home, err := s.p.Home(); err == nil {
		if rel, ok := under(home); ok && (rel == "." || checkpoint.Private(rel) || strings.HasPrefix(rel, "abumi.db") || strings.HasPrefix(rel, "cache")) {
			how = "it is abumi's own data, or the user's settings"
		}
	}
	if how != "" {
		s.refuse(ctx, recordRule, "", fmt.Sprintf("this write to %s was refused: %s. Ask the user.", text.Line(file), how))
	}
}

func (s *site) protectCommands(ctx context.Context, script shell.Script) {
	for _, call := range script.Calls {
		if command := PersonsCommand(call); command != "" {
			s.refuse(ctx, personRule, "", fmt.Sprintf("`abumi %s` is a person's alone, and was not run. %s", command, wayOut))
		}
	}
}

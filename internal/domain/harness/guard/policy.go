package guard

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/adapter/client"
	"abumi/internal/base/text"
	"abumi/internal/core/policy"
	"abumi/internal/core/rule"
	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/oversight/question"
	"abumi/internal/domain/project"
)

// onlyReads reports whether the event's tool changes nothing, so that policy is all that concerns it.
func (g *Guard) onlyReads() bool { return len(g.event.Reads) > 0 }

// screenRead is the whole of the guard's work on a read. Unless it refuses, it loads neither the record nor the conversation.
func (g *Guard) screenRead(ctx context.Context) {
	if g.event.Moment != client.BeforeTool {
		return
	}
	g.screen(ctx)
	for _, s := range g.sites {
		if s != nil {
			s.close(ctx)
		}
	}
}

// screen takes a tool through the tool checkpoint of each project that it touches. It does so also
// while the record is broken or blocking is off. abumi's own tools are checked where they run.
func (g *Guard) screen(ctx context.Context) {
	if g.event.MCP != nil {
		return
	}
	script := g.script()
	use := checkpoint.Use{Script: script, Reads: slices.Concat(g.event.Reads, script.Reads()), Writes: slices.Concat(g.event.Writes, script.Writes)}
	for _, p := range g.touched(use) {
		post := checkpoint.For(p, g.event.Client, nil)
		post.Conversation = g.key
		action := policy.Action{Checkpoint: policy.Tool, Tool: g.event.Tool, Command: g.event.Command, Dir: g.event.Dir, Text: g.event.Command}
		if !post.Policy().Empty() && action.Command == "" {
			describe(&action, use)
		}
		g.enforce(ctx, p, post, action, post.Decide(ctx, func() policy.Verdict { return post.JudgeUse(action, use) }, policy.Tool))
	}
}

// describe fills in the paths of a file tool, and the lines that it would add.
func describe(action *policy.Action, use checkpoint.Use) {
	var added []string
	for _, w := range use.Writes {
		before := readFile(w.Path)
		after, _ := w.After(before)
		action.Writes, added = append(action.Writes, w.Path), append(added, checkpoint.Added(before, after))
	}
	for _, r := range use.Reads {
		action.Reads = append(action.Reads, r.Path)
	}
	action.Text = strings.Join(added, "\n")
}

// touched returns the projects with a record that hold the tool's folder or its files.
func (g *Guard) touched(use checkpoint.Use) (projects []*project.Project) {
	places := []string{g.event.Dir}
	for _, r := range use.Reads {
		places = append(places, r.Path)
	}
	for _, w := range use.Writes {
		places = append(places, w.Path)
	}
	seen := map[string]bool{"": true}
	for _, place := range places {
		if info, err := os.Lstat(place); err == nil && info.Mode()&os.ModeSymlink != 0 {
			place = project.RealPath(place)
		}
		dir := existing(place)
		if seen[dir] || !filepath.IsAbs(dir) {
			continue
		}
		seen[dir] = true
		if p := g.projectOf(dir); p != nil && !slices.ContainsFunc(projects, func(known *project.Project) bool { return known.Root == p.Root }) && p.HasRecord() {
			projects = append(projects, p)
		}
	}
	return projects
}

// projectOf returns the project that holds a folder: that of a site, which has read some of it already, if there is one.
func (g *Guard) projectOf(dir string) *project.Project {
	if s := g.sites[dir]; s != nil {
		return s.p
	}
	p, err := g.host.Open(dir)
	if err != nil {
		g.Fault(err)
		return nil
	}
	if s := g.sites[p.Root]; s != nil {
		return s.p
	}
	return p
}

func (g *Guard) enforce(ctx context.Context, p *project.Project, post *checkpoint.Post, action policy.Action, verdict policy.Verdict) {
	if err := post.Mistakes(); err != nil && !g.onlyReads() {
		g.say(&g.notices, "the rules of policy that have mistakes are off, and the others hold:\n"+err.Error())
	}
	switch {
	case verdict.Effect == policy.Ask && g.event.CanAsk:
		g.say(&g.asks, verdict.String())
		return
	case verdict.Effect == policy.Ask:
		// The refusal stands if the store takes too long, and is taken back if a person has allowed the action.
		pending := "this was not run: a person must allow it first, by " + verdict.String()
		g.say(&g.denials, pending)
		err := post.Enforce(ctx, action, verdict)
		if waiting, ok := errors.AsType[*question.Waiting](err); ok {
			g.say(&g.denials, "Ask the user to run `abumi runs answer "+waiting.Question.ID+" allow` in their own terminal, and then try exactly the same again.")
			return
		}
		g.mu.Lock()
		g.denials = slices.DeleteFunc(g.denials, func(denial string) bool { return denial == pending })
		g.mu.Unlock()
		if err == nil {
			return
		}
		g.say(&g.denials, "this was "+err.Error())
	case verdict.Effect == policy.Deny:
		g.say(&g.denials, "this was refused by "+verdict.String()+"\n"+advice(verdict, action))
	default:
		return
	}
	if s := g.siteOf(ctx, p.Root); s != nil {
		s.raise(ctx, "(policy) "+strings.Trim(verdict.Rule, "()"), rule.Critical, "", alert.Blocked)
	}
}

func advice(verdict policy.Verdict, action policy.Action) string {
	if verdict.Rule == policy.ConfidentialRule && action.Text == action.Command {
		return "Do without it. To search, name other folders or leave this one out."
	}
	return "Do not reach the same end another way. If you need it, tell the user."
}

// savable returns the start of what a person typed, as far as it may be saved.
func (s *site) savable(typed string, most int) string {
	// The cut comes after the check, which it could hide a secret from.
	verdict := checkpoint.For(s.p, s.event.Client, nil).Judge(policy.Action{Checkpoint: policy.Save, Text: text.Clip(typed, 4*most)})
	if verdict.Effect == policy.Ask {
		return ""
	}
	return text.Clip(verdict.Text, most)
}

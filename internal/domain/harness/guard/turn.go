package guard

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"abumi/internal/base/text"
	"abumi/internal/core/conformance"
	"abumi/internal/core/conformance/baseline"
	"abumi/internal/core/model"
	"abumi/internal/core/tree"
	"abumi/internal/domain/loop/brief"
	"abumi/internal/domain/loop/locate"
	"abumi/internal/domain/loop/work"
	"abumi/internal/domain/project"
)

// visited returns the sites of all the projects that the conversation has been in.
func (g *Guard) visited(ctx context.Context) []*site {
	if g.talk == nil {
		return nil
	}
	var sites []*site
	for _, root := range slices.Sorted(maps.Keys(g.talk.Sites)) {
		if s := g.siteOf(ctx, root); s != nil && s.p.Root == root {
			sites = append(sites, s)
		}
	}
	return sites
}

func (g *Guard) prompt(ctx context.Context, here *site) {
	// Some clients hand the agent a send-back as a new prompt.
	if here == nil || strings.Contains(text.Clip(g.event.Prompt, 100), voice) && g.talk.SentBack > 0 {
		return
	}
	g.talk.SentBack = 0
	for _, s := range g.visited(ctx) {
		s.personSpoke()
	}
	prompt := here.savable(strings.TrimSpace(g.event.Prompt), 4000)
	if prompt == "" {
		return
	}
	db, err := here.p.Store(ctx)
	if err == nil {
		g.talk.Task, err = db.Seal(text.Clip(text.Line(prompt), 160))
	}
	here.stored(ctx, err)
	here.tellIfApart(ctx)
	here.p.NoteDestination(ctx, project.HookDoor)
	if !g.event.DropsContext {
		here.brief(ctx, prompt)
	}
}

// brief gives a short briefing on the elements that a prompt clearly concerns, once for each.
func (s *site) brief(ctx context.Context, prompt string) {
	const tokens = 800
	places, err := locate.Task(ctx, s.p, prompt)
	if err != nil {
		s.Fault(err)
		return
	}
	elements := slices.DeleteFunc(places.Clear(), func(e *model.Element) bool { return slices.Contains(s.memo.Briefed, e.ID) })
	if len(elements) == 0 {
		return
	}
	briefing, err := brief.For(ctx, s.p, brief.Request{Task: prompt, Elements: elements, Places: locate.Places{Files: places.Files}, Tokens: tokens})
	if err != nil {
		s.Fault(err)
		return
	}
	s.memo.Briefed = append(s.memo.Briefed, model.IDs(elements)...)
	s.memo.Told = append(s.memo.Told, briefing.MemoryIDs()...)
	s.say(&s.context, "this request seems to concern the following. Call start_work_session before you change code.\n\n"+strings.TrimSpace(briefing.Markdown()))
}

// mostSendBacks bounds how often one prompt's work is sent back.
const mostSendBacks = 3

func (g *Guard) stop(ctx context.Context) {
	var sure, unsure []conformance.Finding
	for _, s := range g.visited(ctx) {
		// A command may have gone on in the background, or its end may never have been reported.
		for _, name := range slices.Clone(s.memo.Watches) {
			s.review(ctx, name, true)
			s.unwatch(name)
		}
		standing := s.standing(ctx)
		for i := range s.memo.Open {
			open := &s.memo.Open[i]
			switch f, stands := standing[open.Key]; {
			case !open.Landed || !stands || !s.blocks(f):
			case !open.Unsure:
				sure = append(sure, f)
			case !open.SentBack:
				unsure, open.SentBack = append(unsure, f), true
			}
		}
	}
	switch {
	case len(sure)+len(unsure) == 0:
		for _, s := range g.visited(ctx) {
			clear(s.memo.Written)
		}
	case g.talk.SentBack >= mostSendBacks:
		g.say(&g.notices, "the agent has stopped without mending this:\n"+list(append(sure, unsure...)))
	default:
		g.talk.SentBack++
		g.talk.Waiting = nil
		if len(sure) > 0 {
			g.say(&g.retry, "you cannot finish yet: what you wrote breaks a rule that blocks.\n"+list(sure))
		}
		if len(unsure) > 0 {
			g.say(&g.retry, "this appeared while a command of yours ran, and still stands. "+ifYours+"\n"+list(unsure))
		}
	}
}

// standing returns the findings in what the agent wrote and in the files of the
// open issues. It opens those that block and are new, and settles the issues that are gone.
func (s *site) standing(ctx context.Context) map[baseline.Key]conformance.Finding {
	var files []string
	for _, i := range s.memo.Open {
		if i.Landed && s.p.Tree.Type(i.Alert.File) != tree.Missing && !slices.Contains(files, i.Alert.File) {
			files = append(files, i.Alert.File)
		}
	}
	standing := map[baseline.Key]conformance.Finding{}
	if len(files) > 0 {
		report, err := conformance.Check(ctx, s.rec, s.p.Scanner(), conformance.Options{Paths: files, Now: s.p.Now()})
		if err != nil {
			s.Fault(err)
			return nil
		}
		for _, f := range report.Findings {
			standing[f.Key] = f
		}
	}
	own := s.lastLook(ctx)
	for _, f := range own {
		standing[f.Key] = f
	}
	s.open(ctx, slices.DeleteFunc(own, func(f conformance.Finding) bool { return !s.blocks(f) || s.isOpen(f) }), false)
	s.settle(func(i issue) bool {
		_, stands := standing[i.Key]
		return i.Landed && !stands
	})
	return standing
}

func (g *Guard) end(ctx context.Context) {
	for _, s := range g.visited(ctx) {
		_, err := work.Releasing.Run(ctx, s.p, work.Leaver{Client: g.key})
		s.stored(ctx, err)
		s.memo.Entered, s.memo.Entering = nil, nil
	}
}

// tidy removes what the guard kept of conversations that have long been over.
func (g *Guard) tidy(here *site) {
	if here == nil {
		return
	}
	const day = 24 * time.Hour
	conversations, _ := conversationsDir(g.host) // without a home there is nothing to remove
	for dir, age := range map[string]time.Duration{
		conversations: 30 * day, guardDir(here.p, "snapshots"): day, guardDir(here.p, "copies"): day, guardDir(here.p, "claims"): day,
	} {
		_ = filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
			if err != nil || d.IsDir() || !filepath.IsAbs(path) {
				return err
			}
			if info, err := d.Info(); err == nil && time.Since(info.ModTime()) > age {
				return os.Remove(path)
			}
			return nil
		})
	}
}

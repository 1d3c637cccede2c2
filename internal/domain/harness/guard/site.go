package guard

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"abumi/internal/adapter/client"
	"abumi/internal/adapter/git"
	"abumi/internal/base/cachefile"
	"abumi/internal/core/conformance"
	"abumi/internal/core/record"
	"abumi/internal/core/rule"
	"abumi/internal/core/tree"
	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/project"
)

// site is the guard at work in one project.
type site struct {
	*Guard
	p      *project.Project
	actual tree.Tree // unlike p's, it has the record as it is even while another stands in
	rec    *record.Record
	level  record.BlockLevel
	status func() ([]git.Dirty, error)
	// countsEarly is set for a hook, where a write that is let through goes on to land.
	countsEarly bool
	memo        *memo // nil until the conversation is recalled

	session   string        // the one that this event counts for, once it is known
	alerts    []alert.Alert // new or changed, to be saved
	blocked   []string      // the files for which it has raised a block
	storeDown bool
	counted   bool     // the event's write is in the session already
	seen      Seen     // the latest answer
	seenFor   []string // and the elements whose pitfalls it has
}

// siteOf returns the site of the project that holds an absolute path, or nil if
// it has no record to judge by.
func (g *Guard) siteOf(ctx context.Context, path string) *site {
	p, err := g.host.Open(existing(path))
	if err != nil {
		g.Fault(err)
		return nil
	}
	s, met := g.sites[p.Root]
	if met || !p.HasRecord() {
		return s
	}
	g.sites[p.Root] = nil
	if g.event.Moment == client.BeforeTool && len(g.event.Writes)+len(g.script().Writes) > 0 {
		g.openAhead(ctx, p)
	}
	status := sync.OnceValues(func() ([]git.Dirty, error) { return p.Git.Status(ctx) })
	if g.script().Opaque && p.Git != nil && len(g.sites) == 1 {
		g.ahead(func() { _, _ = status() })
	}
	noteCall(p, g.event.Client)
	sound := g.withSoundRecord(ctx, p)
	if sound == nil {
		return nil
	}
	rec, _ := sound.Record() // it is sound
	s = &site{Guard: g, p: sound, actual: p.Tree, rec: rec, status: status, countsEarly: true}
	if g.talk != nil {
		s.memo = g.talk.memoOf(p.Root)
	}
	if s.level, err = rec.Config.Level(p.Getenv); err != nil {
		g.say(&g.notices, err.Error())
	}
	g.sites[p.Root] = s
	return s
}

// openAhead opens the local store on another core, if the event is going to need it.
func (g *Guard) openAhead(ctx context.Context, p *project.Project) {
	g.ahead(func() {
		if isAlone(ctx, p) {
			_, _ = p.Store(ctx)
		}
	})
}

// existing returns the nearest folder that exists, from path upwards.
func existing(path string) string {
	for {
		if info, err := os.Stat(path); err == nil && info.IsDir() || path == filepath.Dir(path) {
			return path
		}
		path = filepath.Dir(path)
	}
}

// options are those by which an agent's writes are judged.
func (s *site) options() conformance.Options {
	return conformance.Options{Now: s.p.Now(), RefuseNewWaivers: true, DespiteBaseline: true}
}

func (s *site) blocks(f conformance.Finding) bool {
	return s.level != record.BlockOff && f.Severity.AtLeast(rule.Severity(s.level))
}

// raise notes an alert, and returns it.
func (s *site) raise(ctx context.Context, name string, severity rule.Severity, file string, action alert.Action) alert.Alert {
	a := alert.Alert{
		ID: alert.NewID(), At: s.p.Now(), Rule: name, Severity: string(severity), Action: action, File: file,
		Operation: s.event.Tool, Client: s.event.Client, Session: s.session, Branch: s.p.Git.Head(ctx).Branch,
	}
	if a.Operation == "" {
		a.Operation = string(s.event.Moment)
	}
	if e := s.rec.Model.OwnerOf(file); e != nil && file != "" {
		a.Element = e.ID
	}
	if s.alerts = append(s.alerts, a); action == alert.Blocked && file != "" {
		s.blocked = append(s.blocked, file)
	}
	return a
}

// refuse stops the tool for a reason of the guard's own, or only warns if blocking is off.
func (s *site) refuse(ctx context.Context, name, file, reason string) {
	if s.level == record.BlockOff {
		s.raise(ctx, name, rule.Critical, file, alert.Warned)
		s.say(&s.context, reason)
		return
	}
	s.raise(ctx, name, rule.Critical, file, alert.Blocked)
	s.say(&s.denials, reason)
}

func (s *site) close(ctx context.Context) {
	if !s.storeDown {
		s.stored(ctx, alert.Save(ctx, s.p, s.alerts))
	} else if err := alert.Defer(s.p, s.alerts); err != nil {
		s.Fault(err)
	}
}

// guardDir is for what the guard keeps about one worktree. Losing it costs only hindsight.
func guardDir(p *project.Project, names ...string) string {
	if p.CacheDir() == "" {
		return ""
	}
	return filepath.Join(append([]string{p.CacheDir(), "guard"}, names...)...)
}

// keep writes a file under [guardDir].
func keep(file string, data []byte) error {
	if file == "" {
		return nil
	}
	return cachefile.Write(file, data)
}

// keepOnce is [keep] for a file whose name tells its content.
func keepOnce(file string, data func() []byte) error {
	if _, err := os.Stat(file); err == nil {
		return nil
	}
	return keep(file, data())
}

// noteCall leaves a mark for [LastCalls]. `abumi doctor` reports a home that cannot be written.
func noteCall(p *project.Project, name string) {
	file, now := guardDir(p, "called", name), p.Now()
	if os.Chtimes(file, now, now) != nil && keep(file, nil) == nil {
		_ = os.Chtimes(file, now, now)
	}
}

// LastCalls returns when each client last called the hook in this worktree, by name.
func LastCalls(p *project.Project) map[string]time.Time {
	calls := map[string]time.Time{}
	entries, _ := os.ReadDir(guardDir(p, "called")) // there is none before the first call
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			calls[entry.Name()] = info.ModTime()
		}
	}
	return calls
}

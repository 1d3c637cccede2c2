package operations

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"abumi/bench/console"
	"abumi/bench/measure"
	"abumi/bench/replica"
	"abumi/bench/seed"
	"abumi/internal/domain/project"
)

const keyOwner = "bench"

// workshop is a site with its servers running. What a call needs is made ready in this process.
type workshop struct {
	*site
	project     *project.Project
	description string

	stdio   *exec.Cmd
	session *mcp.ClientSession
	server  console.Server
	api     *replica.Replica

	fixed   map[string]string // the variables that are the same for every call
	content string            // of the file that is edited, as it is committed
	calls   int
	facts   int // how many have been handed out
}

// open starts the live sessions and the servers. Close the workshop even if it fails.
func (at *site) open(ctx context.Context, p *project.Project) (w *workshop, err error) {
	w = &workshop{site: at, project: p, calls: 2 * at.count(memories)}
	if err := at.read(p); err != nil {
		return w, err
	}
	if err := seed.Sessions(ctx, p, at.count(liveSessions), at.intent); err != nil {
		return w, err
	}
	if err := errors.Join(w.choose(ctx), w.describe()); err != nil {
		return w, err
	}
	w.stdio = exec.CommandContext(ctx, at.abumi, "mcp", "--profile", "full")
	w.stdio.Dir, w.stdio.Env = at.Root, at.Env()
	if w.session, err = mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(ctx, &mcp.CommandTransport{Command: w.stdio}, nil); err != nil {
		return w, err
	}
	w.server, err = console.Serve(ctx, at.abumi, at.Site)
	address, _, _ := strings.Cut(w.server.Link, "/#")
	w.api = &replica.Replica{URL: address}
	return w, err
}

func (w *workshop) close() {
	if w.session != nil {
		_ = w.session.Close() // all has been timed
	}
	if w.server.Link != "" {
		w.server.Stop()
	}
}

// choose sets the fixed variables. The element is the one of the notes' that uses most others.
func (w *workshop) choose(ctx context.Context) error {
	rec, err := w.project.Record()
	if err != nil {
		return err
	}
	note := slices.MaxFunc(w.notes, func(a, b seed.Note) int {
		return len(rec.Model.ByID(a.Element).Uses) - len(rec.Model.ByID(b.Element).Uses)
	})
	element := rec.Model.ByID(note.Element)
	content, err := os.ReadFile(filepath.Join(w.Root, note.File))
	w.content = string(content)
	w.fixed = map[string]string{"root": w.Root, "file": note.File, "element": element.ID, "container": element.Parent.ID, "used": element.Uses[0].To}
	c := w.newCall()
	w.fixed["session"], w.fixed["run"] = c.value(ctx, "newSession"), c.value(ctx, "lastRun")
	w.fixed["key"] = c.ask(ctx, "create_key", object{"scope": "admin", "owner": keyOwner}, "key")
	return errors.Join(err, c.err)
}

func (w *workshop) describe() error {
	rec, err := w.project.Record()
	if err != nil {
		return err
	}
	files, err := rec.Tree.Files()
	search := "by meaning too"
	if _, err := w.project.Embedder(); err != nil {
		search = "by words alone"
	}
	w.description = fmt.Sprintf("%d × %s: %d files, %d commits, %d elements, %d rules, %d ADRs, %d memories (searched %s), %d live and %d ended sessions, %d runs, %d change requests, %d alerts",
		w.copies, w.source, len(files), w.count(commits), len(rec.Model.Elements()), len(rec.Rules), w.count(decisions), w.count(memories), search,
		w.count(liveSessions), w.count(pastOnes), w.count(runs), w.count(changeRequests), w.count(alerts))
	return err
}

// try times one call of a sample.
func (w *workshop) try(ctx context.Context, x sample, via string, edit bool) (measure.Result, error) {
	c := w.newCall()
	c.via = via
	if err := c.do(ctx, x.First...); err != nil {
		return measure.Result{}, err
	}
	timed := c.through(ctx, x)
	if c.err == nil && edit {
		c.err = seed.Write(w.Root, map[string]string{w.fixed["file"]: fmt.Sprintf("%s\nedit = %d\n", w.content, c.number)})
	}
	if c.err != nil {
		return measure.Result{}, c.err
	}
	result, err := timed()
	return result, errors.Join(err, c.do(ctx, x.Then...))
}

// timePages gives each page two rows: a move to it within the console, and a load of the whole document.
func (s *suite) timePages(ctx context.Context, w *workshop) error {
	pages := console.Pages(w.count(memories), w.note(1).Opening(), w.fixed["element"])
	if pages = slices.DeleteFunc(pages, func(p console.Page) bool { return !s.chosen.MatchString(p.Name) }); len(pages) == 0 {
		return nil
	}
	visits, err := w.server.Browse(ctx, pages, min(s.rounds, 3), w.beside("scratch"))
	millis := func(n float64) time.Duration { return time.Duration(n * float64(time.Millisecond)) }
	for _, v := range visits {
		s.table.add(row{v.Name, viaPage, ""}, w.name, cell{Result: measure.Result{Wall: millis(v.Move)}})
		s.table.add(row{v.Name, viaPage, "loads the whole console"}, w.name, cell{measure.Result{Wall: millis(v.Load)}, millis(v.First)})
	}
	return err
}

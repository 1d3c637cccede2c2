package memory

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"abumi/internal/base/lists"
	"abumi/internal/domain/project"
)

// With a team server, memories are kept there and code is not. So the writer's machine notes what a
// memory's subject is like, and the reader's machine works out what has changed under it.

// The errands that a server does for its clients.
var (
	Keeping    = project.Errand[Draft, Remembered]{Name: "relay_remember", OwnReceipt: true, Do: remember}
	Confirming = project.Errand[Confirmation, Changed]{Name: "relay_confirm_memory", Do: confirm}
	Editing    = project.Errand[Amendment, Changed]{Name: "relay_edit_memory", Do: edit}
	Briefing   = project.Errand[Subject, []Anchored]{Name: "relay_memories_about", Reads: true, Do: anchoredAbout}
	Anchoring  = project.Errand[Refs, []Anchored]{Name: "relay_memory_anchors", Reads: true, Do: anchored}
	Paging     = project.Errand[Page, []Memory]{Name: "relay_memory_page", Reads: true, Do: page}
	Counting   = project.Errand[struct{}, int64]{Name: "relay_memory_sequence", Reads: true, Do: sequence}
)

func (a Actor) on(server *project.Server) *project.Server { return server.For(a.Name, a.Person) }

// Anchored is a memory with what another machine needs to hold it against its own tree.
type Anchored struct {
	Memory Memory `json:"memory"`
	Anchor anchor `json:"anchor"`
}

func (a Anchored) row() *row {
	a.Memory.Verify, a.Memory.Elsewhere = "", ""
	return &row{Memory: a.Memory, Anchor: a.Anchor}
}

// Refs names memories.
type Refs struct {
	IDs []string `json:"ids,omitempty"` // those that do not exist are left out
	One string   `json:"one,omitempty"` // or one id or title, which must
}

func anchored(ctx context.Context, p *project.Project, refs Refs) ([]Anchored, error) {
	s, err := open(ctx, p)
	if err != nil {
		return nil, err
	}
	rows, err := s.byIDs(ctx, lists.First(refs.IDs, pageSize)...)
	if err == nil && refs.One != "" {
		rows = make([]*row, 1)
		rows[0], err = s.find(ctx, refs.One)
	}
	if err != nil {
		return nil, err
	}
	all := make([]Anchored, len(rows))
	for i, m := range s.plain(rows) {
		all[i] = Anchored{m, rows[i].Anchor}
	}
	return all, nil
}

// fetch returns the one memory of a server that ref names.
func fetch(ctx context.Context, server *project.Server, ref string) (*row, error) {
	found, err := Anchoring.Send(ctx, server, Refs{One: ref})
	if err != nil || len(found) == 0 {
		return nil, cmp.Or(err, unknown(ref))
	}
	return found[0].row(), nil
}

// Subject is what a briefing is about.
type Subject struct {
	Elements []string `json:"elements,omitempty"`
	Task     string   `json:"task"`
	Limit    int      `json:"limit"`
}

func anchoredAbout(ctx context.Context, p *project.Project, subject Subject) ([]Anchored, error) {
	memories, err := about(ctx, p, subject.Elements, subject.Task, max(subject.Limit, 1))
	if err != nil {
		return nil, err
	}
	return anchored(ctx, p, Refs{IDs: IDs(memories)})
}

func aboutOn(ctx context.Context, p *project.Project, server *project.Server, subject Subject) ([]Memory, error) {
	found, err := Briefing.Send(ctx, server, subject)
	rows := make([]*row, len(found))
	for i, a := range found {
		rows[i] = a.row()
	}
	return shelf{p: p}.reader().readAll(ctx, rows), err
}

// shown is a memory as a result has it.
type shown[T any] interface {
	*T
	id() string
	remark(here Memory)
}

// Remark gives the memories in a server's result the marks that they have in this worktree.
// If the server fails meanwhile, they keep those of its own branch.
func Remark[T any, P shown[T]](ctx context.Context, p *project.Project, server *project.Server, memories []T) {
	if !p.HasRecord() && p.Git == nil {
		return
	}
	v := shelf{p: p}.reader()
	for batch := range slices.Chunk(memories, pageSize) {
		byID := map[string]P{}
		for i := range batch {
			byID[P(&batch[i]).id()] = &batch[i]
		}
		found, _ := Anchoring.Send(ctx, server, Refs{IDs: slices.Collect(maps.Keys(byID))})
		for _, a := range found {
			if m := byID[a.Memory.ID]; m != nil {
				m.remark(v.read(ctx, a.row()))
			}
		}
	}
}

func (m *Memory) id() string  { return m.ID }
func (b *Brief) id() string   { return b.ID }
func (e *Excerpt) id() string { return e.ID }

func (m *Memory) remark(here Memory) { m.Verify, m.Elsewhere = here.Verify, here.Elsewhere }
func (b *Brief) remark(here Memory)  { b.Marks = here.Marks() }

func (e *Excerpt) remark(here Memory) {
	here.Loose = slices.Contains(e.Marks, "["+looseMark+"]")
	e.Marks = here.Marks()
}

package memory

import (
	"cmp"
	"context"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/lists"
	"abumi/internal/base/secret"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// MaxContent is the most characters that a memory can hold.
const MaxContent = 16000

const (
	maxTitle    = 200
	maxKeywords = 32
	maxKeyword  = 100
	maxPath     = 1000
	maxFiles    = 50 // further ones are left out
)

// Draft is a memory to be stored.
type Draft struct {
	Kind       Kind     `json:"kind,omitempty"` // a note if empty
	Title      string   `json:"title,omitempty"`
	Content    string   `json:"content"`
	Keywords   []string `json:"keywords,omitempty"`
	Elements   []string `json:"elements,omitempty"`   // ids; none means the whole project
	Files      []string `json:"files,omitempty"`      // what it is about, from the project's root
	Supersedes string   `json:"supersedes,omitempty"` // an id or a title
	Grounds    Grounds  `json:"grounds,omitzero"`

	Session  string `json:"sessionId,omitempty"`
	Author   string `json:"-"`
	ByPerson bool   `json:"-"`
	Base     string `json:"-"` // for an outcome, the commit at which the work began

	Seen *Sighting `json:"seen,omitempty"` // see [Draft.Survey]
}

// Survey returns the draft with a note of what its elements and files are like
// now. [Remember] does this itself if need be; call it first to keep the
// reading of files out of a transaction.
func (d Draft) Survey(ctx context.Context, p *project.Project) Draft {
	if d.Seen != nil {
		return d
	}
	v := shelf{p: p}.reader()
	a := v.drop(ctx, sortedSet(d.Elements), d.Files, d.Content)
	if kind, _ := ParseKind(string(d.Kind)); kind == Outcome {
		a.Base, a.Work = d.Base, v.workSince(ctx, d.Base, d.Files)
	}
	d.Seen = &Sighting{Anchor: a}
	return d
}

func (d Draft) actor() Actor { return Actor{Name: d.Author, Person: d.ByPerson} }

// succeeding gives a draft the kind and the elements of the memory that it supersedes, where it
// names none. Otherwise correcting a pitfall would silently end the warnings on its element.
func (v *reader) succeeding(d Draft, old *row) Draft {
	if old.Kind != Outcome { // an outcome is one session's
		d.Kind = cmp.Or(d.Kind, old.Kind)
	}
	if len(sortedSet(d.Elements)) == 0 {
		d.Elements = v.home(old)
	}
	return d
}

// newRow checks a draft, and stamps it with its id, time and branch.
func (s shelf) newRow(ctx context.Context, d Draft) (*row, error) {
	_, head := s.p.Whereabouts(ctx)
	r := &row{Revision: 1, Memory: Memory{
		ID: store.NewID(idPrefix), State: Active, Created: s.now(), Branch: head.Branch, Commit: head.Commit,
		Author: text.Clip(cleanLine(d.Author), maxKeyword), ByPerson: d.ByPerson, Session: d.Session,
	}}
	if err := cmp.Or(r.fill(d), d.Seen.check()); err != nil {
		return nil, err
	}
	if _, err := r.Grounds.add(d.Grounds); err != nil {
		return nil, err
	}
	r.Anchor = d.Survey(ctx, s.p).Seen.Anchor
	return r, nil
}

// fill sets what the writer chooses, within the limits and without secrets.
func (r *row) fill(d Draft) error {
	kind, err := ParseKind(string(d.Kind))
	if err := cmp.Or(err, within("content", d.Content, MaxContent), within("title", d.Title, maxTitle)); err != nil {
		return err
	}
	if len(d.Keywords) > maxKeywords {
		return fault.Invalid.Errorf("a memory can have %d keywords, not %d: keep the most telling", maxKeywords, len(d.Keywords))
	}
	r.Keywords = nil
	for _, keyword := range d.Keywords {
		if err := within("keyword", keyword, maxKeyword); err != nil {
			return err
		}
		r.Keywords = lists.AppendNew(r.Keywords, cleanLine(keyword))
	}
	r.Kind, r.Title, r.Content = cmp.Or(kind, Note), cleanLine(d.Title), clean(d.Content)
	if r.Content == "" {
		return fault.Invalid.Errorf("the content is empty: say what was learned")
	}
	r.Elements = sortedSet(d.Elements)
	for _, id := range r.Elements {
		if err := project.CheckElementID(id); err != nil {
			return err
		}
	}
	r.Files = sortedSet(d.Files)
	r.Files = lists.First(r.Files, maxFiles)
	for _, file := range r.Files {
		if err := within("path of a file", file, maxPath); err != nil {
			return err
		}
		if !fs.ValidPath(file) {
			return fault.Invalid.Errorf("%q is not a path from the project's root: write it as api/users.go", text.Clip(file, 80))
		}
	}
	return nil
}

func within(what, s string, limit int) error {
	if n := utf8.RuneCountInString(s); n > limit {
		return fault.Invalid.Errorf("the %s has %d characters and may have %d: shorten it, or make several memories of it", what, n, limit)
	}
	return nil
}

var colourCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*[A-Za-z]") })

// clean removes the characters that hide text from a person or steer a terminal.
func clean(s string) string {
	return strings.TrimSpace(secret.Uncovered(s, text.Visible(colourCodes().ReplaceAllString(s, ""))))
}

func cleanLine(s string) string { return text.Line(clean(s)) }

func sortedSet(items []string) []string {
	return slices.DeleteFunc(lists.Set(items), func(s string) bool { return s == "" })
}

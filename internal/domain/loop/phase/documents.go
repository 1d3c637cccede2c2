package phase

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/glob"
	"abumi/internal/base/text"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/adr"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
)

// MaxText is the most bytes of documents that are given at once.
const MaxText = 64 << 10

// Document is a file, or one section of it.
type Document struct {
	Path    string `json:"path"`
	Section string `json:"section,omitempty"`
	Text    string `json:"text"`
}

// Shelf is what some globs lead to.
type Shelf struct {
	Documents []Document `json:"documents"`
	Missing   []string   `json:"missing,omitempty" jsonschema:"The globs that match nothing."`
	TooLong   []string   `json:"tooLong,omitempty" jsonschema:"The files for which there was no room: read them yourself."`
}

// Read returns the documents that globs name, in their order. FILE#Heading names one section.
func Read(t tree.Tree, patterns []yamlfile.Word) (shelf Shelf, err error) {
	room := MaxText
	seen := map[[2]string]bool{}
	for _, pattern := range patterns {
		_, section, _ := strings.Cut(pattern.Text, "#")
		files, err := Files(t, pattern.Text)
		if err != nil {
			return Shelf{}, err
		}
		found := false
		for _, file := range files {
			body, ok := read(t, file, section)
			if found = found || ok; !ok || seen[[2]string{file, section}] {
				continue
			}
			if seen[[2]string{file, section}] = true; len(body) > room {
				shelf.TooLong = append(shelf.TooLong, file)
				continue
			}
			room -= len(body)
			shelf.Documents = append(shelf.Documents, Document{file, section, body})
		}
		if !found {
			shelf.Missing = append(shelf.Missing, pattern.Text)
		}
	}
	return shelf, nil
}

// Files returns the project's files that a glob names, whatever section it goes on to name.
func Files(t tree.Tree, pattern string) ([]string, error) {
	pattern, _, _ = strings.Cut(pattern, "#")
	g, err := glob.Compile(pattern)
	if err != nil {
		return nil, nil //nolint:nilerr // it matches nothing, which the caller reports
	}
	// Only listed files count, so that a glob cannot lead to one that git ignores, such as .env.
	files, err := t.Files()
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !g.Match(file) }), err
}

func read(t tree.Tree, file, section string) (string, bool) {
	data, err := t.Read(file)
	if err != nil {
		return "", false
	}
	if section != "" {
		return adr.Section(file, data, section)
	}
	body, _ := text.Open(data)
	return body, !strings.Contains(body, "\x00")
}

// Context is the present phase, and its documents alone.
type Context struct {
	Run   string `json:"runId,omitempty"`
	Phase string `json:"phase" jsonschema:"Empty if no phases are declared."`
	Goal  string `json:"goal,omitempty"`
	Shelf
}

// ContextOf returns the context of a run's phase, or of the project's if run is "".
func ContextOf(ctx context.Context, p *project.Project, run string) (Context, error) {
	state, err := Get(ctx, p, run)
	if err != nil {
		return Context{}, err
	}
	shelf, err := Read(p.Tree, state.documents)
	return Context{run, state.Phase, state.Goal, shelf}, err
}

// Markdown gives the phase and its documents.
func (c Context) Markdown() string {
	var page text.Page
	page.Append(State{Run: c.Run, Phase: c.Phase, Goal: c.Goal}.Markdown())
	page.Append(c.Shelf.Markdown())
	return page.String()
}

// Markdown gives each document in a block that it cannot close.
func (s Shelf) Markdown() string {
	var page text.Page
	for _, d := range s.Documents {
		page.Paragraph(strings.TrimSuffix(fmt.Sprintf("%s#%s", d.Path, d.Section), "#") + ":")
		page.Append(text.Fence("", text.Visible(d.Text)))
	}
	page.List("Too long to give here", s.TooLong)
	page.List("Not found", s.Missing)
	return page.String()
}

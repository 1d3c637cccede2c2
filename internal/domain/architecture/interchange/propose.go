package interchange

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"abumi/internal/base/glob"
	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/core/tree"
)

// Proposal is a guess at where an element's code is.
type Proposal struct {
	Element string `json:"element"`
	Code    string `json:"code"`
	Reason  string `json:"reason"`
}

// proposer guesses code from what the source points to, and else from names. It guesses nothing where two answers are equally good.
type proposer struct {
	tree    tree.Tree
	folders map[string][]string // by squashed name
	files   map[string][]string
	found   map[*model.Element]string
	claimed map[string]bool
}

// proposeCode gives code to the elements that have none. A hint that starts with a slash counts only if the source is in the project.
func proposeCode(m *model.Model, hints map[*model.Element][]string, t tree.Tree, inside bool) ([]Proposal, error) {
	p, err := newProposer(t)
	if err != nil {
		return nil, err
	}
	var proposals []Proposal
	give := func(e *model.Element, place, reason string) {
		if place == "" || p.claimed[place] || len(e.Code) > 0 {
			return
		}
		code := glob.Escape(place)
		if t.Type(place) == tree.Dir {
			code = path.Join(code, "**")
		}
		e.Code, p.found[e], p.claimed[place] = []string{code}, place, true
		proposals = append(proposals, Proposal{e.ID, code, reason})
	}
	nested := false
	for _, e := range m.Elements() {
		nested = nested || e.Parent != nil
		for _, hint := range hints[e] {
			if inside || !strings.HasPrefix(hint, "/") {
				give(e, p.locate(hint), "the source points there")
			}
		}
	}
	for _, e := range m.Elements() {
		// Beside a system that has containers, one without any is someone else's.
		if e.Kind == model.Container || e.Kind == model.Component || e.Kind == model.System && !nested {
			give(e, p.byName(e), "the names match")
		}
	}
	return proposals, nil
}

func newProposer(t tree.Tree) (*proposer, error) {
	files, err := t.Files()
	if err != nil {
		return nil, fmt.Errorf("look for the elements' code: %w", err)
	}
	p := &proposer{tree: t, folders: map[string][]string{}, files: map[string][]string{}, found: map[*model.Element]string{}, claimed: map[string]bool{}}
	seen := map[string]bool{".": true}
	for _, file := range files {
		if slices.ContainsFunc(strings.Split(file, "/"), isNotCode) {
			continue
		}
		stem := text.Squash(strings.TrimSuffix(path.Base(file), path.Ext(file)))
		p.files[stem] = append(p.files[stem], file)
		for dir := path.Dir(file); !seen[dir]; dir = path.Dir(dir) {
			name := text.Squash(path.Base(dir))
			seen[dir], p.folders[name] = true, append(p.folders[name], dir)
		}
	}
	return p, nil
}

func isNotCode(name string) bool {
	return strings.HasPrefix(name, ".") ||
		slices.Contains([]string{"test", "tests", "__tests__", "testdata", "fixtures", "doc", "docs", "examples", "vendor", "node_modules"}, name) ||
		slices.Contains([]string{".md", ".dsl", ".c4", ".json", ".yaml", ".yml", ".txt", ".png", ".svg"}, strings.ToLower(path.Ext(name)))
}

// locate returns the file or folder that a path or a link to a repository's page leads to, or "".
func (p *proposer) locate(hint string) string {
	if strings.Contains(hint, "://") {
		address, err := url.Parse(strings.TrimPrefix(hint, "url:"))
		if err != nil {
			return ""
		}
		_, rest, _ := strings.Cut(strings.Replace(address.Path, "/blob/", "/tree/", 1), "/tree/")
		_, hint, _ = strings.Cut(rest, "/") // after the branch
	}
	// A relative link starts from a file that the export does not name, so only its end is known.
	place := path.Clean("/" + hint)[1:]
	switch {
	case hint == "/.":
		return "."
	case place == "" || p.tree.Type(place) == tree.Missing || isNotCode(path.Base(place)):
		return ""
	}
	return place
}

// byName looks for a folder called as the element is, inside its parent's code if that is known.
// A component may also be one file.
func (p *proposer) byName(e *model.Element) string {
	within := ""
	for up := e.Parent; up != nil && within == ""; up = up.Parent {
		within = p.found[up]
	}
	names := []string{text.Squash(e.Key), text.Squash(e.Title())}
	for _, name := range names[:2] {
		for _, noun := range []string{"service", "application", "app", "component", "module", "system"} {
			if short, ok := strings.CutSuffix(name, noun); ok && len(short) > 2 {
				names = append(names, short)
			}
		}
	}
	for i, name := range names {
		place := p.shallowest(p.folders[name], within)
		if place == "" && e.Kind == model.Component && i < 2 {
			place = p.shallowest(p.files[name], within)
		}
		if place != "" && name != "" {
			return place
		}
	}
	return ""
}

func (p *proposer) shallowest(places []string, within string) string {
	best, depth := "", -1
	for _, place := range places {
		if p.claimed[place] || within != "" && within != "." && !strings.HasPrefix(place, within+"/") {
			continue
		}
		if d := strings.Count(place, "/"); d < depth || depth < 0 {
			best, depth = place, d
		} else if d == depth {
			best = ""
		}
	}
	return best
}

package vault

import (
	"cmp"
	"slices"
	"strings"

	"abumi/internal/domain/knowledge/memory"
)

// In memory a link names a title, an element or an ADR. In Obsidian it names a
// file. Where the two differ, the note has [[file|name]], which reads the same.

// subject is what a note shows: a memory, an element or an ADR.
type subject struct {
	to string // as in [memory.Link]
	id string
}

func (s subject) String() string { return s.to + ":" + s.id }

// pages knows which note shows what.
type pages struct {
	taken  names
	paths  map[subject]string
	shown  map[string]subject // by folded link target
	coming map[string]string  // likewise, the titles of notes that are about to become memories
}

func (p *pages) put(s subject, path string) {
	p.paths[s] = path
	p.shown[fold(withoutExt(path))], p.shown[fold(stem(path))] = s, s
}

// expect lets notes link to a new one whose title is not its file's name.
func (p *pages) expect(f *file) {
	if title := cmp.Or(f.get(keyTitle), titleOf(f)); linkable(title) {
		p.coming[fold(withoutExt(f.path))], p.coming[fold(stem(f.path))] = title, title
	}
}

// linkTo returns a link to the note of a subject, or the bare name if it has none.
func (p *pages) linkTo(s subject) string {
	if path := p.paths[s]; path != "" {
		return "[[" + p.taken.link(path) + "]]"
	}
	return s.id
}

func rewriteLinks(body string, rewrite func(link memory.WikiLink, bar string) string) string {
	var b strings.Builder
	end := 0
	for link := range memory.WikiLinks(body) {
		bar := "|"
		if line := body[strings.LastIndexByte(body[:link.Start], '\n')+1:]; strings.HasPrefix(line, "|") {
			bar = `\|` // in a table
		}
		b.WriteString(body[end:link.Start])
		b.WriteString(cmp.Or(rewrite(link, bar), body[link.Start:link.End]))
		end = link.End
	}
	return b.String() + body[end:]
}

// forObsidian points the links of a text of m at files. One that leads to the right file already stays as it is.
func (s *pass) forObsidian(body string, m memory.Memory) string {
	return rewriteLinks(body, func(link memory.WikiLink, bar string) string {
		i := slices.IndexFunc(m.Links, func(l memory.Link) bool { return l.Target == link.Target })
		if i < 0 {
			return ""
		}
		path := s.pages.paths[subject{m.Links[i].To, m.Links[i].ID}]
		name, heading := cutHeading(link.Target)
		if strings.Contains(s.byID[m.Links[i].ID].Title, "#") { // as in "C# tips"
			name, heading = link.Target, ""
		}
		switch file := s.pages.taken.link(path); {
		case path == "" || fold(name) == fold(file):
			return ""
		case link.Label == file:
			return "[[" + file + heading + "]]"
		default:
			return "[[" + file + heading + bar + cmp.Or(link.Label, link.Target) + "]]"
		}
	})
}

func cutHeading(target string) (name, heading string) {
	if i := strings.IndexByte(target, '#'); i >= 0 {
		return target[:i], target[i:]
	}
	return target, ""
}

// forMemory undoes [pass.forObsidian] on a note of m, and gives links that a person made to files the names of their subjects.
func (s *pass) forMemory(body string, m memory.Memory) string {
	plain := func(link string) string { return strings.Replace(link, `\|`, "|", 1) }
	original := map[string]string{}
	for link := range memory.WikiLinks(m.Content) {
		written := m.Content[link.Start:link.End]
		original[plain(s.forObsidian(written, m))] = written
	}
	return rewriteLinks(body, func(link memory.WikiLink, bar string) string {
		if written, ok := original[plain(body[link.Start:link.End])]; ok {
			return written
		}
		file, heading := cutHeading(link.Target)
		key := fold(strings.TrimSuffix(file, ".md"))
		name := cmp.Or(s.nameOf(s.pages.shown[key]), s.pages.coming[key])
		label := link.Label
		if _, isID := s.byID[name]; isID {
			label = cmp.Or(label, file)
		}
		switch {
		case name == "" || fold(name) == fold(file):
			return ""
		case label == "" || label == name:
			return "[[" + name + heading + "]]"
		default:
			return "[[" + name + heading + bar + label + "]]"
		}
	})
}

func linkable(title string) bool { return title != "" && !strings.ContainsAny(title, "[]|") }

// nameOf returns what a memory calls a subject in a link, or "".
func (s *pass) nameOf(shown subject) string {
	if title := s.byID[shown.id].Title; shown.to == memory.ToMemory && linkable(title) {
		return title
	}
	if shown.to == memory.ToADR {
		if d, err := s.record.Decisions.At(shown.id); err == nil {
			if same, err := s.record.Decisions.Find(d.ID); err == nil && same.Path == d.Path {
				return d.ID
			}
		}
	}
	return shown.id
}

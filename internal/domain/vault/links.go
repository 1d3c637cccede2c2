package vault

import (
	"cmp"
	"strings"

	"abumi/internal/domain/memory"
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
	taken names
	paths map[subject]string
	shown map[string]subject // by folded link target
}

func (p *pages) put(s subject, path string) {
	p.paths[s] = path
	p.shown[fold(withoutExt(path))], p.shown[fold(stem(path))] = s, s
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

// forObsidian points a text's links, which resolve as given, at files.
func (p *pages) forObsidian(body string, resolved []memory.Link) string {
	return rewriteLinks(body, func(link memory.WikiLink, bar string) string {
		for _, r := range resolved {
			path := p.paths[subject{r.To, r.ID}]
			if r.Target != link.Target || path == "" {
				continue
			}
			file := p.taken.link(path)
			if name, _, _ := strings.Cut(link.Target, "#"); fold(name) != fold(file) {
				return "[[" + file + bar + cmp.Or(link.Label, link.Target) + "]]"
			}
		}
		return ""
	})
}

// forMemory undoes [pages.forObsidian] on a note of m, and gives links that a person made to files the names of their subjects.
func (s *pass) forMemory(body string, m memory.Memory) string {
	original := map[string]string{}
	for link := range memory.WikiLinks(m.Content) {
		written := m.Content[link.Start:link.End]
		original[s.pages.forObsidian(written, m.Links)] = written
	}
	return rewriteLinks(body, func(link memory.WikiLink, bar string) string {
		if written, ok := original[strings.Replace(body[link.Start:link.End], `\|`, "|", 1)]; ok {
			return written
		}
		target, _, _ := strings.Cut(link.Target, "#")
		name := s.nameOf(s.pages.shown[fold(strings.TrimSuffix(target, ".md"))])
		switch {
		case name == "" || fold(name) == fold(target):
			return ""
		case link.Label == "" || link.Label == name:
			return "[[" + name + "]]"
		default:
			return "[[" + name + bar + link.Label + "]]"
		}
	})
}

// nameOf returns what a memory calls a subject in a link, or "".
func (s *pass) nameOf(shown subject) string {
	if title := s.byID[shown.id].Title; shown.to == memory.ToMemory && title != "" && !strings.ContainsAny(title, "[]|") {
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

package rule

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/glob"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/model"
)

// Selector is one word that picks code. Exactly one of Elements, Path and Package is set.
type Selector struct {
	Text     string // as written, without "not:"; for one element, its id
	At       diag.Place
	Elements []*model.Element // each with all that is inside it
	Path     *glob.Glob
	Package  string
	Barren   bool // it stands for the children of its elements, and they have none

	folder *glob.Glob // Path without the /** at its end, if it has one
}

// selector reads one word. A bad one goes to the mistakes, and gives nil.
func (c *compiler) selector(w yamlfile.Word) *Selector {
	s := &Selector{Text: w.Text, At: w.At}
	prefix, value, prefixed := strings.Cut(w.Text, ":")
	value = strings.TrimSpace(value)
	switch prefix = strings.ToLower(strings.TrimSpace(prefix)); {
	case w.Text == "" || prefixed && value == "":
		c.mistakes.Add(w.At, "a selector is empty", "write an element's id, path:GLOB, tag:NAME or package:NAME, with no space after the colon; not: before it leaves it out")
	case !prefixed:
		c.selectElements(s)
	case prefix == "path":
		c.selectPath(s, value)
	case prefix == "tag":
		c.selectTag(s, value)
	case prefix == "package":
		s.setPackage(value)
	default:
		c.mistakes.Add(w.At, fmt.Sprintf("no selector starts with %q", prefix+":"), diag.Suggest(prefix+":", []string{"path:", "tag:", "package:", "not:"}))
	}
	if s.Elements == nil && s.Path == nil && s.Package == "" {
		return nil
	}
	c.rule.Selectors = append(c.rule.Selectors, s)
	return s
}

func (c *compiler) selectElements(s *Selector) {
	switch {
	case c.model == nil: // it could not be read, and that has been said
	case strings.Contains(s.Text, "/") && !c.isName(s.Text):
		c.mistakes.Add(s.At, fmt.Sprintf("%q is not an element's id", s.Text), fmt.Sprintf("write path:%s for files, or package:%[1]s for an outside package", s.Text))
	case !strings.Contains(s.Text, "*"):
		if e := c.model.Refer(s.Text, s.At, c.mistakes); e != nil {
			s.Text, s.Elements = e.ID, []*model.Element{e}
		}
	default:
		segments := slices.CompactFunc(strings.Split(s.Text, "."), func(a, b string) bool { return a == "**" && b == "**" })
		for _, e := range c.model.Elements() {
			if matchID(segments, e.ID) {
				s.Elements = append(s.Elements, e)
			}
		}
		if s.Elements == nil {
			c.mistakes.Add(s.At, fmt.Sprintf("%q matches no element", s.Text), "write the id from its first segment; * stands for one segment and ** for any number")
		}
	}
}

func (c *compiler) isName(ref string) bool {
	_, err := c.model.Find(ref)
	return err == nil
}

// matchID matches the segments of an id as a glob does those of a path. It goes
// back only to the last **, which is enough and keeps it quadratic.
func matchID(pattern []string, id string) bool {
	next, retry, retryID := 0, -1, ""
	for id != "" {
		key, rest, _ := strings.Cut(id, ".")
		switch {
		case next < len(pattern) && pattern[next] == "**":
			next++
			retry, retryID = next, id
		case next < len(pattern) && glob.Segment(pattern[next], key):
			next, id = next+1, rest
		case retry >= 0:
			_, retryID, _ = strings.Cut(retryID, ".")
			next, id = retry, retryID
		default:
			return false
		}
	}
	return next == len(pattern) || next == len(pattern)-1 && pattern[next] == "**"
}

func (c *compiler) selectTag(s *Selector, tag string) {
	if c.model == nil {
		return
	}
	for _, e := range c.model.Elements() {
		if slices.ContainsFunc(e.Tags, func(t string) bool { return strings.EqualFold(t, tag) }) {
			s.Elements = append(s.Elements, e)
		}
	}
	if s.Elements == nil {
		var known []string
		for _, e := range c.model.Elements() {
			known = append(known, e.Tags...)
		}
		slices.Sort(known)
		c.mistakes.Add(s.At, fmt.Sprintf("no element has the tag %q", tag), diag.Suggest(tag, slices.Compact(known)))
	}
}

func (c *compiler) selectPath(s *Selector, pattern string) {
	g, err := glob.Compile(pattern)
	if err != nil {
		c.mistakes.Add(s.At, fmt.Sprintf("%s: %v", s.Text, err), "write a path from the project's root, such as path:api/**; not:path:GLOB leaves files out")
		return
	}
	s.Path = &g
	if stem, ok := strings.CutSuffix(pattern, "/**"); ok && strings.ContainsAny(stem, "*?{") {
		if folder, err := glob.Compile(stem); err == nil {
			s.folder = &folder
		}
	}
}

// MatchesAny reports whether a path selector matches one of the files, which are in byte order.
func (s *Selector) MatchesAny(files []string) bool { return matchesAny(*s.Path, files) }

func matchesAny(g glob.Glob, files []string) bool {
	return slices.ContainsFunc(under(g, files), g.Match)
}

// under narrows files, which are in byte order, to those that start as a glob does.
func under(g glob.Glob, files []string) []string {
	start, _ := slices.BinarySearch(files, g.Base())
	end, _ := slices.BinarySearch(files, g.Base()+"\xff")
	return files[start:end]
}

// covers reports whether a path selector matches the file, or the folder that it stands for.
func (s *Selector) covers(n *Node) bool {
	if s.folder != nil {
		return s.Path.Match(n.Path) && s.folderOf(n.Path) != "" // the glob alone would take a/b.ts for a/*/**
	}
	return s.Path.Match(n.Path) || n.Folder != "" && s.Path.Match(n.Folder)
}

// folderOf returns the outermost folder of the file that s.folder matches, or "".
func (s *Selector) folderOf(file string) string {
	for i := range len(file) {
		if file[i] == '/' && s.folder.Match(file[:i]) {
			return file[:i]
		}
	}
	return ""
}

// unit returns the thing that a path selector picks, of which a node that it covers
// is a part: the folder that path:a/b or path:a/*/** names, or else the node itself.
func (s *Selector) unit(n *Node) string {
	switch base := s.Path.Base(); {
	case s.folder != nil:
		return s.folderOf(n.Path)
	case s.Path.Match(base):
		return path.Clean(base)
	default:
		return n.Name()
	}
}

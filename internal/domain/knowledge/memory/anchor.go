package memory

import (
	"context"
	"encoding/binary"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"abumi/internal/adapter/git"
	"abumi/internal/base/lists"
	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/core/tree"
)

// anchor is what a memory's subject was like when somebody last vouched for it.
// It holds names and hashes, and no source.
type anchor struct {
	git.Head
	Worktree string        `json:"worktree,omitempty"`
	At       time.Time     `json:"at"`
	Elements []elementMark `json:"elements,omitempty"`
	Files    []fileMark    `json:"files,omitempty"`

	// For an outcome: the commit at which its work began, and a sample of that work.
	Base string     `json:"base,omitempty"`
	Work []fileWork `json:"work,omitempty"`
}

// elementMark is an element at one time. With no ID, it was not there.
type elementMark struct {
	ID      string   `json:"id"`
	Name    string   `json:"name,omitempty"`
	Code    []string `json:"code,omitempty"`
	Parts   int      `json:"parts,omitempty"`
	Uses    []string `json:"uses,omitempty"`
	Own     []string `json:"own,omitempty"`   // the sampled files that were its own
	Inner   []string `json:"inner,omitempty"` // and those of its parts
	Imports []string `json:"imports,omitempty"`
	Text    sketch   `json:"text,omitzero"`
	Sum     uint32   `json:"sum,omitempty"` // of the sampled files' lines
}

func (m elementMark) files() []string { return slices.Concat(m.Own, m.Inner) }

// key is equal for equal marks, as those of memories are that were written while their element stood still.
func (m elementMark) key() string {
	key := fmt.Appendf(make([]byte, 0, 2048), "%s %q %d %d", m.ID, m.Name, m.Parts, m.Sum)
	for _, list := range [][]string{m.Code, m.Uses, m.Own, m.Inner, m.Imports} {
		for _, s := range list {
			key = append(append(key, 0), s...)
		}
		key = append(key, 1)
	}
	for _, line := range m.Text.Sample {
		key = binary.LittleEndian.AppendUint32(key, line)
	}
	return string(key)
}

// fileMark is a file or folder at one time. With no Path, it was not there.
type fileMark struct {
	Path string `json:"path"`
	Text sketch `json:"text,omitzero"`
}

// The most elements and files of one memory that are watched.
const (
	watchedElements = 4
	watchedFiles    = 8
)

// drop notes what the subject of a memory is like in the reader's tree.
func (v *reader) drop(ctx context.Context, elements, files []string, content string) anchor {
	a := anchor{Head: v.p.Git.Head(ctx), Worktree: v.p.Place(), At: v.now()}
	for _, id := range elements {
		if len(a.Elements) < watchedElements {
			if mark := v.here().markElement(id); mark.ID != "" {
				a.Elements = append(a.Elements, mark)
			}
		}
	}
	for _, file := range lists.AppendNew(slices.Clone(files), mentionedFiles(v.p.Tree, content)...) {
		if len(a.Files) < watchedFiles {
			if mark := v.here().markFile(file); mark.Path != "" {
				a.Files = append(a.Files, mark)
			}
		}
	}
	return a
}

// mentionedFiles returns the project's files that a text names by their path.
func mentionedFiles(t tree.Tree, content string) []string {
	const mostTried = 32
	var tried []string
	for word := range strings.FieldsFuncSeq(content, func(r rune) bool { return r > '~' || strings.ContainsRune(" \t\n`'\"(),;:", r) }) {
		word = strings.TrimPrefix(strings.TrimRight(word, "."), "./")
		if strings.ContainsAny(word, "./") && fs.ValidPath(word) && !strings.Contains(word, `\`) && len(tried) < mostTried {
			tried = lists.AppendNew(tried, word)
		}
	}
	return slices.DeleteFunc(tried, func(file string) bool { return t.Type(file) != tree.Regular || t.Ignored(file) })
}

func (c *scene) markFile(file string) fileMark {
	if c.tree.Type(file) == tree.Missing {
		return fileMark{}
	}
	return fileMark{file, sketchOf(c.lines(file))}
}

func (c *scene) markElement(id string) elementMark {
	e := c.element(id)
	if e == nil {
		return elementMark{}
	}
	m := elementMark{ID: id, Name: e.Name, Code: e.Code, Parts: len(e.Children), Uses: declaredUses(e)}
	for _, file := range c.sample(e) {
		if c.owner(file) == id {
			m.Own = append(m.Own, file)
		} else {
			m.Inner = append(m.Inner, file)
		}
	}
	lines := c.allLines(m.files())
	m.Text, m.Sum = sketchOf(lines...), checksum(lines)
	// One import stands for each element that they lead to.
	seen := map[string]bool{"": true}
	for _, file := range m.files() {
		for _, target := range c.imports(file) {
			if to := c.dependency(id, target); !seen[to] {
				seen[to], m.Imports = true, append(m.Imports, target)
			}
		}
	}
	return m
}

// dependency returns the element or package that an import of the element from leads to, or "" if it stays inside.
func (c *scene) dependency(from, target string) string {
	if name, ok := strings.CutPrefix(target, outside); ok {
		return text.Quote(name)
	}
	if to := c.owner(target); !model.Overlap(to, from) {
		return to
	}
	return ""
}

func declaredUses(e *model.Element) []string {
	var ids []string
	for _, use := range e.Uses {
		ids = append(ids, use.To)
	}
	return sortedSet(ids)
}

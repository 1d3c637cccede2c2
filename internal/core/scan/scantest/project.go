// Package scantest holds the test aids that all languages share.
package scantest

import (
	"path"
	"slices"
	"strings"

	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// Project returns a project of the files of t in the given languages, with no cache.
func Project(t tree.Tree, languages ...*scan.Language) scan.Project {
	return &project{Tree: t, languages: languages}
}

type project struct {
	tree.Tree
	languages []*scan.Language
	facts     scan.Memo[string, *scan.Facts]
}

func (p *project) Unwrap() tree.Tree { return p.Tree }

func (p *project) Flawed(string, error) {}

func extension(file string) string { return strings.ToLower(path.Ext(file)) }

// languageOf returns nil for a file that is in none of the languages, or that its own omits.
func (p *project) languageOf(file string) *scan.Language {
	for _, l := range p.languages {
		if slices.Contains(l.Extensions, extension(file)) && (l.Omits == nil || !l.Omits(p, file)) {
			return l
		}
	}
	return nil
}

func (p *project) Facts(file string) *scan.Facts {
	return p.facts.Get(file, func(file string) *scan.Facts {
		data, err := p.Read(file)
		if l := p.languageOf(file); l != nil && err == nil {
			return new(l.Read(file, scan.Text(data)))
		}
		return nil
	})
}

func (p *project) Sources(extensions ...string) []string {
	files, _ := p.Files()
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return !slices.Contains(extensions, extension(file)) || p.languageOf(file) == nil
	})
}

// Edges returns the edges of every file of t in the given languages, in order of file.
func Edges(t tree.Tree, languages ...*scan.Language) []scan.Edge {
	p := &project{Tree: t, languages: languages}
	resolvers := map[*scan.Language]scan.Resolver{}
	for _, l := range languages {
		resolvers[l] = l.NewResolver(p)
	}
	var edges []scan.Edge
	files, _ := t.Files()
	for _, file := range files {
		if facts := p.Facts(file); facts != nil {
			edges = append(edges, resolvers[p.languageOf(file)].Resolve(file, facts)...)
		}
	}
	return edges
}

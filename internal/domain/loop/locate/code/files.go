package code

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"abumi/internal/base/parallel"
	"abumi/internal/base/text"
	"abumi/internal/core/graph"
	"abumi/internal/core/tree"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/search"
)

const (
	// largestFile is the size past which a file is known by its path alone.
	largestFile = 1 << 20
	// batch is how many files are read before their words go into the index, which bounds memory.
	batch = 256
)

// file is one source file.
type file struct {
	Path    string
	Stamp   tree.Stamp // zero if it must be read again
	Aside   bool       // a test, a fixture or generated: seldom where the work is
	Imports []string   // files of the project, or for Go their folders
	Told    uint32     // see [knowledge.retell]
}

// IsSource reports whether a path is that of code in any usual language, whether or not its imports can be read.
func IsSource(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".c", ".h", ".cc", ".cpp", ".hpp", ".m", ".swift", ".rb", ".php", ".scala", ".dart", ".ex", ".exs", ".erl",
		".hs", ".ml", ".clj", ".lua", ".zig", ".fs", ".vue", ".svelte", ".astro", ".sql", ".proto", ".graphql", ".tf", ".sh":
		return true
	}
	return graph.LanguageOf(file) != nil
}

// IsTest reports whether a path is that of a test, or of something that serves tests.
func IsTest(file string) bool {
	for folder := range strings.SplitSeq(tree.Parent(file), "/") {
		switch strings.Trim(strings.ToLower(folder), "_") {
		case "test", "tests", "testdata", "fixtures", "mocks", "e2e", "playground":
			return true
		}
	}
	language := graph.LanguageOf(file)
	return language != nil && language.IsTest(file)
}

// sources returns the paths that belong in the index.
func (k *knowledge) sources(p *project.Project, listing project.Listing) []string {
	var paths []string
	if listing.Digest == k.Listing {
		for _, f := range k.Files {
			paths = append(paths, f.Path)
		}
		return paths
	}
	for _, file := range listing.Files {
		if l := graph.LanguageOf(file); IsSource(file) && (l == nil || l.Omits == nil || !l.Omits(p.Tree, file)) {
			paths = append(paths, file)
		}
	}
	return paths
}

// followFiles makes paths the files of the index, and counts those that came, went or changed.
func (k *knowledge) followFiles(ctx context.Context, p *project.Project, paths []string) (int, error) {
	settled := graph.Settled(time.Now())
	stamps, old := p.Stamps(paths), k.Files
	k.Files = make([]file, len(paths))
	var stale []*file
	removed := 0
	for i, path := range paths {
		for ; len(old) > 0 && old[0].Path < path; old = old[1:] {
			k.forget(old[0].Path)
			removed++
		}
		if k.Files[i].Path = path; len(old) > 0 && old[0].Path == path {
			k.Files[i], old = old[0], old[1:]
		}
		if f := &k.Files[i]; f.Stamp != stamps[i] || f.Stamp == (tree.Stamp{}) {
			stale = append(stale, f)
		}
	}
	for _, f := range old {
		k.forget(f.Path)
	}
	changed := removed + len(old) + len(stale)
	r := reader{scanner: p.Scanner(), settled: settled}
	for files := range slices.Chunk(stale, batch) {
		if err := ctx.Err(); err != nil {
			return changed, err
		}
		read := make([]words, len(files))
		parallel.Each(len(files), func(i int) { read[i] = r.read(files[i]) })
		for i, f := range files {
			k.learn(f.Path, read[i])
		}
	}
	return changed, nil
}

// words is what one file says, by where it says it.
type words struct{ text, declared, name, folder search.Bag }

func (k *knowledge) learn(path string, w words) {
	k.Text.Put(path, search.Document{Words: w.text})
	k.Declared.Put(path, search.Document{Words: w.declared})
	k.Names.Put(path, search.Document{Words: w.name})
	k.Folders.Put(path, search.Document{Words: w.folder})
}

func (k *knowledge) forget(path string) {
	for _, index := range []*search.Index[string]{k.Text, k.Declared, k.Names, k.Folders, k.Subjects} {
		index.Remove(path)
	}
}

// reader reads files on many goroutines.
type reader struct {
	scanner   *graph.Scanner
	settled   func(tree.Stamp) bool
	analyzers sync.Pool
}

// read fills in f and returns its words. A file that cannot be read is known by its path.
func (r *reader) read(f *file) words {
	analyzer, ok := r.analyzers.Get().(*search.Analyzer)
	if !ok {
		analyzer = new(search.Analyzer)
	}
	defer r.analyzers.Put(analyzer)

	*f = file{Path: f.Path, Told: f.Told, Aside: IsTest(f.Path)}
	if stamp := tree.Stat(r.scanner.Tree(), f.Path); r.settled(stamp) {
		f.Stamp = stamp
	}
	folder, name := path.Split(strings.TrimSuffix(f.Path, path.Ext(f.Path)))
	w := words{name: analyzer.AnalyzeCode(name), folder: analyzer.AnalyzeCode(folder + " " + path.Base(folder))}
	src, _, err := tree.ReadInto(r.scanner.Tree(), f.Path, nil, largestFile)
	if src = text.Decode(src); err != nil || bytes.IndexByte(src[:min(len(src), 512)], 0) >= 0 {
		return w
	}
	if language := graph.LanguageOf(f.Path); language != nil {
		scanned, err := r.scanner.File(f.Path)
		if err != nil { // minified, or gone meanwhile
			f.Aside = true
			return w
		}
		f.Aside, f.Imports = f.Aside || scanned.Generated, importsOf(scanned)
		var names []string
		for _, d := range language.Outline(f.Path, src).Decls {
			names = append(names, d.Name)
		}
		w.declared = analyzer.AnalyzeCode(strings.Join(names, " "))
	}
	w.text = analyzer.AnalyzeCode(string(src))
	return w
}

func importsOf(f *graph.File) []string {
	var targets []string
	for _, e := range f.Edges {
		if e.Target != "" {
			targets = append(targets, e.Target)
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

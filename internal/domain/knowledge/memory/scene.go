package memory

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"

	"abumi/internal/base/glob"
	"abumi/internal/base/lists"
	"abumi/internal/core/graph"
	"abumi/internal/core/model"
	"abumi/internal/core/scan"
	"abumi/internal/core/tree"
)

// scene is one state of a project's files: the work tree, or a commit. It reads
// only what it is asked about, so that a recall never scans the project.
type scene struct {
	tree    tree.Tree
	model   *model.Model // nil if the record is missing or broken, and then no element is judged
	scanner *graph.Scanner
	cache   *lineCache

	lineSets scan.Memo[string, lineSet]
	imported scan.Memo[string, []string]
	samples  scan.Memo[string, []string]
	changes  scan.Memo[string, string] // by the key of an element's mark
	owners   scan.Memo[string, string]
}

func (c *scene) element(id string) *model.Element {
	if c.model == nil {
		return nil
	}
	return c.model.ByID(id)
}

// owner returns the id of the element that a file belongs to, or "".
func (c *scene) owner(file string) string {
	return c.owners.Get(file, func(file string) string {
		if e := c.model.OwnerOf(file); e != nil {
			return e.ID
		}
		return ""
	})
}

func (c *scene) lines(file string) lineSet {
	return c.lineSets.Get(file, func(file string) lineSet { return c.cache.read(c.tree, file) })
}

func (c *scene) allLines(files []string) []lineSet {
	sets := make([]lineSet, len(files))
	for i, file := range files {
		sets[i] = c.lines(file)
	}
	return sets
}

// outside marks an outside package among the imports, which are otherwise files.
const outside = "package:"

// imports returns what a file imports, but for its language's own library.
func (c *scene) imports(file string) []string {
	return c.imported.Get(file, func(file string) []string {
		f, err := c.scanner.File(file)
		if err != nil || f.Test {
			return nil
		}
		var imports []string
		for _, e := range f.Edges {
			if e.External != "" && !f.Language.Packages.IsStandard(e.External) {
				imports = append(imports, outside+e.External)
			}
			imports = append(imports, e.Into())
		}
		return sortedSet(imports)
	})
}

// sampleSize is how many of an element's files stand for it.
const sampleSize = 8

// sample picks files of an element and those inside it: source files first, and the same ones from time to time.
func (c *scene) sample(e *model.Element) []string {
	return c.samples.Get(e.ID, func(string) []string {
		type pick struct {
			file string
			rank uint64
		}
		var picks []pick
		for _, file := range c.filesNear(e) {
			if model.Within(c.owner(file), e.ID) {
				rank := uint64(crc32.ChecksumIEEE([]byte(file)))
				if graph.LanguageOf(file) == nil {
					rank += 1 << 32
				}
				picks = append(picks, pick{file, rank})
			}
		}
		slices.SortFunc(picks, func(a, b pick) int { return cmp.Compare(a.rank, b.rank) })
		var files []string
		for _, p := range slices.Compact(picks) {
			if !c.tree.Ignored(p.file) {
				if files = append(files, p.file); len(files) == sampleSize {
					break
				}
			}
		}
		return files
	})
}

// filesNear lists the files where an element's globs start, the shallowest first, up to a bound.
func (c *scene) filesNear(e *model.Element) []string {
	const mostFiles, mostFolders = 400, 40
	var files []string
	queue := bases(e, nil)
	for seen := 0; len(queue) > 0 && seen < mostFolders && len(files) < mostFiles; seen, queue = seen+1, queue[1:] {
		dir := queue[0]
		if c.tree.Type(dir) == tree.Regular {
			files = append(files, dir)
		}
		if c.tree.Type(dir) != tree.Dir || dir != "." && c.tree.Ignored(dir) {
			continue
		}
		for _, entry := range c.tree.List(dir) {
			switch path := tree.Join(dir, entry.Name); {
			case strings.HasPrefix(entry.Name, "."):
			case entry.Type == tree.Dir:
				queue = append(queue, path)
			default:
				files = append(files, path)
			}
		}
	}
	return files
}

func bases(e *model.Element, found []string) []string {
	for _, pattern := range e.Code {
		if g, err := glob.Compile(pattern); err == nil {
			found = lists.AppendNew(found, cmp.Or(strings.TrimSuffix(g.Base(), "/"), "."))
		}
	}
	if len(e.Code) == 0 {
		for _, child := range e.Children {
			found = bases(child, found)
		}
	}
	return found
}

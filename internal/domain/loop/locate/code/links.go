package code

import (
	"math"

	"abumi/internal/core/tree"
)

// The ages, in commits, at which a change counts half: towards a file being busy, and as a precedent.
const lately, longAgo = 60, 600

// links is what joins files, folders and commits, by their numbers. It is cheap to make again.
type links struct {
	paths   []string
	files   map[string]int
	commits map[string]int
	changed [][]int // by commit: the files that it changed, wherever they have moved since
	folder  []int   // by file
	folders int
	imports [][]int // by file: what it imports, a file by its number and a folder by its complement
	prior   []Signs // by file: the signs that are the same for every task
}

func (x *Index) linked() *links {
	if x.links == nil {
		l := &links{files: make(map[string]int, len(x.known.Files))}
		l.joinFiles(x.known.Files)
		l.joinCommits(x.known.Commits)
		l.weigh(x.known.Files)
		x.links = l
	}
	return x.links
}

func (l *links) joinFiles(files []file) {
	folders := map[string]int{}
	l.folder, l.imports = make([]int, len(files)), make([][]int, len(files))
	for i, f := range files {
		folder, ok := folders[tree.Parent(f.Path)]
		if !ok {
			folder = len(folders)
			folders[tree.Parent(f.Path)] = folder
		}
		l.paths, l.files[f.Path], l.folder[i] = append(l.paths, f.Path), i, folder
	}
	l.folders = len(folders)
	for i, f := range files {
		l.imports[i] = make([]int, 0, len(f.Imports))
		for _, target := range f.Imports {
			if n, ok := l.files[target]; ok {
				l.imports[i] = append(l.imports[i], n)
			} else if n, ok := folders[target]; ok {
				l.imports[i] = append(l.imports[i], ^n)
			}
		}
	}
}

func (l *links) joinCommits(commits []commit) {
	l.commits, l.changed = make(map[string]int, len(commits)), make([][]int, len(commits))
	moved := map[string]int{}
	find := func(path string) (int, bool) {
		if n, ok := moved[path]; ok {
			return n, true
		}
		n, ok := l.files[path]
		return n, ok
	}
	for i, c := range commits {
		l.commits[c.ID] = i
		for _, path := range c.Files {
			if n, ok := find(path); ok {
				l.changed[i] = append(l.changed[i], n)
			}
		}
		for _, move := range c.Moves {
			if n, ok := find(move[1]); ok {
				moved[move[0]] = n
			}
		}
	}
}

func (l *links) weigh(files []file) {
	busy, busyFolders := make([]float64, len(files)), make([]float64, l.folders)
	for age, changed := range l.changed {
		share := math.Exp2(-float64(age)/lately) / math.Sqrt(float64(len(changed)))
		for _, f := range changed {
			busy[f] += share
			busyFolders[l.folder[f]] += share
		}
	}
	l.prior = make([]Signs, len(files))
	for i, f := range files {
		s := &l.prior[i]
		s[busyLately], s[folderBusy] = math.Log1p(5*busy[i]), math.Log1p(busyFolders[l.folder[i]])
		if s[importing] = math.Log1p(float64(len(f.Imports))); f.Aside {
			s[aside] = 1
		}
	}
}

package discover

import (
	"path"
	"slices"
	"strings"

	"abumi/internal/core/graph"
	"abumi/internal/core/tree"
)

// describe gives the box and its parts the sentence that their authors wrote about them, if there is one.
func (s *survey) describe(b *box) {
	if b.role != "" {
		b.Description = s.readme(b.folders[0].path)
		return
	}
	for _, f := range b.folders {
		if b.Description == "" {
			b.Description = s.aboutFolder(f, b.depth == 0)
		}
	}
	if b.Description == "" && len(b.files) > 0 {
		b.Description = s.aboutFiles(b.files, b.name)
	}
	for _, part := range b.inside {
		s.describe(part)
	}
}

// aboutFolder looks in the folder, and then in those below it that hold all its code.
func (s *survey) aboutFolder(f *folder, module bool) string {
	if about := s.aboutManifest(f); about != "" && module {
		return about
	}
	for f != nil {
		if about := s.aboutFiles(f.files, f.name); about != "" {
			return about
		}
		if about := s.readme(f.path); about != "" {
			return about
		}
		i := slices.IndexFunc(f.own(), func(child *folder) bool { return child.weight == f.weight || module && isSourceRoot(child.name) })
		if i < 0 || f.weight == 0 {
			break
		}
		f = f.own()[i]
	}
	return ""
}

func (s *survey) aboutManifest(f *folder) string {
	if m := f.manifest(); m != nil {
		return sentence(m.Description)
	}
	return ""
}

// aboutFiles returns the doc comment of the file that stands for the files, which go by the given name.
func (s *survey) aboutFiles(files []*graph.File, name string) string {
	for _, file := range files {
		if !file.Test && (isFacade(file.Path) && stem(file.Path) != "__main__" || strings.EqualFold(stem(file.Path), name)) {
			if about := sentence(s.outline(file).Doc); about != "" {
				return about
			}
		}
	}
	for _, file := range files {
		if !file.Test && file.Language.Name == "go" {
			if about := sentence(s.outline(file, "// Package ", "/*\nPackage ", "\npackage main").Doc); about != "" {
				return about
			}
		}
	}
	return ""
}

func (s *survey) readme(dir string) string {
	for _, entry := range s.tree.List(dir) {
		name := strings.ToLower(entry.Name)
		if entry.Type == tree.Regular && strings.TrimSuffix(name, path.Ext(name)) == "readme" &&
			slices.Contains([]string{"", ".md", ".markdown", ".rst", ".txt", ".adoc"}, path.Ext(name)) {
			return sentence(string(s.read(tree.Join(dir, entry.Name))))
		}
	}
	return ""
}

package csharp

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"abumi/internal/base/glob"
	"abumi/internal/base/text"
	"abumi/internal/core/scan"
	"abumi/internal/core/scan/xmlfile"
	"abumi/internal/core/tree"
)

// project is a folder with a project file. Its dir is "" for the files that are in none,
// such as those of a shared project: they see, and are seen by, every other.
type project struct {
	dir        string
	references []string      // the folders of the projects that it names
	links      []string      // how the paths start of files that it compiles from elsewhere
	roots      []string      // the first segments of its packages' names
	usings     []scan.Import // from Using items
	reachable  func() map[string]bool
}

func isProjectFile(file string) bool { return strings.EqualFold(path.Ext(file), ".csproj") }

func projectFiles(t tree.Tree, dir string) []string {
	var files []string
	for _, entry := range t.List(dir) {
		if entry.Type == tree.Regular && isProjectFile(entry.Name) {
			files = append(files, tree.Join(dir, entry.Name))
		}
	}
	return files
}

// projectIn returns the project that holds the folder.
func (r *resolver) projectIn(dir string) *project {
	return r.projects.Get(dir, func(dir string) *project {
		files := projectFiles(r.tree, dir)
		switch {
		case len(files) == 0 && dir == ".":
			return &project{}
		case len(files) == 0:
			return r.projectIn(tree.Parent(dir))
		}
		for above := dir; ; above = tree.Parent(above) {
			files = append(files, tree.Join(above, "Directory.Build.props"), tree.Join(above, "Directory.Build.targets"))
			if above == "." {
				break
			}
		}
		p := &project{dir: dir}
		for _, file := range files {
			scan.ReadSettings(r.tree, file, func(src []byte) error {
				root, err := xmlfile.Parse(src)
				r.readItems(p, file, root)
				return err
			})
		}
		p.reachable = sync.OnceValue(func() map[string]bool { return r.reachable(p) })
		return p
	})
}

func (r *resolver) readItems(p *project, file string, root *xmlfile.Element) {
	for _, item := range items(root) {
		for include := range strings.SplitSeq(item.Attributes["Include"], ";") {
			switch include = strings.TrimSpace(include); item.Name {
			case "ProjectReference":
				p.references = append(p.references, r.referenced(p.locate(file, include))...)
			case "Compile":
				if link, _, _ := strings.Cut(p.locate(file, include), "*"); !strings.HasPrefix(link, p.dir+"/") && link != "" {
					p.links = append(p.links, link)
				}
			case "PackageReference":
				first, _, _ := strings.Cut(include, ".")
				p.roots = append(p.roots, first)
			case "Using":
				using := scan.Import{Spec: include, Form: formUsing}
				if alias := item.Attributes["Alias"]; alias != "" {
					using.Form, using.Names = formAlias, []string{alias}
				} else if strings.EqualFold(item.Attributes["Static"], "true") {
					using.Form = formStatic
				}
				p.usings = append(p.usings, using)
			}
		}
	}
}

// locate returns the path that an item of file names.
func (p *project) locate(file, include string) string {
	include = strings.ReplaceAll(include, `\`, "/")
	if rest, ok := strings.CutPrefix(include, "$(MSBuildThisFileDirectory)"); ok {
		return path.Join(tree.Parent(file), rest)
	}
	return path.Join(p.dir, include)
}

// referenced returns the folder of a project file. If the path holds a
// property, or is spelled in another case, the file's name alone decides.
func (r *resolver) referenced(file string) []string {
	if r.tree.Type(file) == tree.Regular {
		return []string{tree.Parent(file)}
	}
	return r.projectsByName()[strings.ToLower(file[strings.LastIndexAny(file, "/)")+1:])]
}

func (r *resolver) findProjects() map[string][]string {
	byName := map[string][]string{}
	files, _ := r.tree.Files() // what could be listed will do
	for _, file := range files {
		if isProjectFile(file) {
			name := strings.ToLower(path.Base(file))
			byName[name] = append(byName[name], tree.Parent(file))
		}
	}
	return byName
}

// reachable returns the folders of p and of all that it references, directly or not.
func (r *resolver) reachable(p *project) map[string]bool {
	seen := map[string]bool{"": true, p.dir: true}
	for queue := slices.Clone(p.references); len(queue) > 0; queue = queue[1:] {
		if dir := queue[0]; !seen[dir] {
			seen[dir] = true
			queue = append(queue, r.projectIn(dir).references...)
		}
	}
	return seen
}

// sees reports whether the code of p can name what file declares.
func (r *resolver) sees(p *project, file string) bool {
	return p.dir == "" || p.reachable()[r.projectIn(tree.Parent(file)).dir] ||
		slices.ContainsFunc(p.links, func(link string) bool { return strings.HasPrefix(file, link) })
}

func items(root *xmlfile.Element) []*xmlfile.Element {
	var all []*xmlfile.Element
	for _, path := range [][]string{{"ItemGroup"}, {"Choose", "When", "ItemGroup"}, {"Choose", "Otherwise", "ItemGroup"}} {
		for _, group := range root.Find(path...) {
			all = append(all, group.Children...)
		}
	}
	return all
}

func isManifest(file string) bool {
	name := path.Base(file)
	return isProjectFile(name) || name == "Directory.Packages.props" || name == "Directory.Build.props" || name == "packages.config"
}

func readManifest(file string, src []byte) (scan.Manifest, error) {
	root, err := xmlfile.Parse(src)
	var m scan.Manifest
	tests := isTest(file) || strings.EqualFold(root.Value("PropertyGroup", "IsTestProject"), "true")
	if isProjectFile(file) {
		output, sdk := strings.ToLower(root.Value("PropertyGroup", "OutputType")), root.Attributes["Sdk"]
		m.Name = strings.TrimSuffix(path.Base(file), path.Ext(file))
		m.Description = text.Line(root.Value("PropertyGroup", "Description"))
		m.Executable = !tests && (strings.HasSuffix(output, "exe") || output == "" &&
			(strings.HasSuffix(sdk, ".Web") || strings.HasSuffix(sdk, ".Worker") || strings.HasSuffix(sdk, ".BlazorWebAssembly")))
	}
	for _, item := range append(items(root), root.Find("package")...) {
		switch item.Name {
		case "PackageReference", "PackageVersion", "GlobalPackageReference", "package":
			private := strings.EqualFold(cmp.Or(item.Attributes["PrivateAssets"], item.Value("PrivateAssets")), "all")
			if name := cmp.Or(item.Attributes["Include"], item.Attributes["id"]); name != "" {
				m.Dependencies = append(m.Dependencies, scan.Dependency{Name: name, Line: item.Line, Dev: tests || private})
			}
		}
	}
	return m, err
}

// matchPackage ignores letter case, as NuGet does.
func matchPackage(pattern, name string) bool {
	return glob.StartsWith(strings.ToLower(name), strings.ToLower(pattern), ".")
}

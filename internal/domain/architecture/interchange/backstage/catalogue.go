// Package backstage reads the entities of a Backstage software catalogue.
package backstage

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"abumi/internal/base/diag"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/model"
	"abumi/internal/domain/architecture/interchange/sketch"
)

type entity struct {
	Kind     string
	Metadata struct {
		Name, Namespace, Title, Description string
		Tags                                list
		Annotations                         struct {
			Source string `yaml:"backstage.io/source-location"`
		}
	}
	Spec struct {
		Type, Owner, System, Domain, Target string
		Targets                             list
		SubcomponentOf                      string `yaml:"subcomponentOf"`
		DependsOn                           list   `yaml:"dependsOn"`
		DependencyOf                        list   `yaml:"dependencyOf"`
		ProvidesAPIs                        list   `yaml:"providesApis"`
		ConsumesAPIs                        list   `yaml:"consumesApis"`
	}

	at      diag.Place
	element *model.Element
	placing bool
}

// list also takes one value alone.
type list []string

func (l *list) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		*l = list{n.Value}
		return nil
	}
	return n.Decode((*[]string)(l))
}

// ref is an entity's identity, in lower case.
type ref struct{ kind, namespace, name string }

// refer reads "[kind:][namespace/]name" as written in e.
func (e *entity) refer(s, kind string) ref {
	r := ref{kind, cmp.Or(strings.ToLower(e.Metadata.Namespace), "default"), strings.ToLower(strings.TrimSpace(s))}
	if kind, rest, ok := strings.Cut(r.name, ":"); ok {
		r.kind, r.name = kind, rest
	}
	if namespace, rest, ok := strings.Cut(r.name, "/"); ok {
		r.namespace, r.name = namespace, rest
	}
	return r
}

// catalogue is the entities of some files, and of those that their Locations lead to.
type catalogue struct {
	*sketch.Sketch
	files    fs.FS
	visited  map[string]bool
	entities []*entity
	byRef    map[ref]*entity
	related  map[link]bool
	mistakes diag.List
}

// Read reads catalogue files, and those in files that their Locations name. It follows no URL.
// A folder is hinted as code by its path in files, after a slash.
func Read(files fs.FS, names []string) (*sketch.Sketch, error) {
	c := &catalogue{Sketch: &sketch.Sketch{}, files: files, visited: map[string]bool{}, byRef: map[ref]*entity{}, related: map[link]bool{}}
	for _, name := range names {
		c.readFile(diag.Place{File: name}, name)
	}
	if err := c.mistakes.Err(); err != nil {
		return nil, err
	}
	c.convert()
	return c.Sketch, nil
}

func (c *catalogue) readFile(from diag.Place, name string) {
	if c.visited[name] {
		return
	}
	c.visited[name] = true
	data, err := sketch.ReadText(c.files, name)
	if err != nil {
		c.mistakes.Add(from, err.Error(), "check the path, which starts from the folder of this file")
		return
	}
	if yamlfile.Crowded(data) {
		c.mistakes.Add(diag.Place{File: name}, "the file has more than a million values", "split it into several, and name them in a Location")
		return
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return
		} else if err != nil && bytes.Contains(data, []byte("{{")) {
			c.Skip(diag.Place{File: name}, "the rest of %s, which is a template", name)
			return
		} else if err != nil {
			c.mistakes.Add(diag.Place{File: name}, "this is not YAML: "+strings.TrimPrefix(err.Error(), "yaml: "), "mend that line")
			return
		}
		if top := document.Content[0]; top.Tag != "!!null" {
			c.readEntity(diag.Place{File: name, Line: top.Line}, top)
		}
	}
}

func (c *catalogue) readEntity(at diag.Place, node *yaml.Node) {
	e := &entity{at: at}
	err := node.Decode(e)
	kind := strings.ToLower(e.Kind)
	self := e.refer(e.Metadata.Name, kind)
	switch {
	case kind == "":
		c.Skip(at, "a document that is not an entity")
	case !slices.Contains([]string{"system", "component", "resource", "api", "location"}, kind):
		c.Skip(at, "an entity of kind %s", e.Kind)
	case strings.Contains(e.Metadata.Name, "{{"):
		c.Skip(at, "an entity in a template")
	case err != nil:
		c.mistakes.Add(at, "this "+e.Kind+" cannot be read: "+strings.Join(strings.Fields(err.Error())[1:], " "), "mend that line")
	case kind == "location":
		for _, target := range sketch.Tags(append(e.Spec.Targets, e.Spec.Target)...) {
			c.follow(at, target)
		}
	case self.name == "":
		c.mistakes.Add(at, "this "+e.Kind+" has no name", `give it one under "metadata"`)
	case c.byRef[self] != nil:
		c.Skip(at, "a second %s named %s", e.Kind, e.Metadata.Name)
	default:
		e.Kind, c.byRef[self], c.entities = kind, e, append(c.entities, e)
	}
}

func (c *catalogue) follow(at diag.Place, target string) {
	pattern := path.Join(path.Dir(at.File), target)
	if strings.Contains(target, "://") || path.IsAbs(target) || !fs.ValidPath(pattern) {
		c.Skip(at, "the location %s: only files at hand are read", target)
		return
	}
	names, err := doublestar.Glob(c.files, pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	if err != nil || len(names) == 0 {
		c.Skip(at, "the location %s, where there is no file", target)
	}
	for _, name := range names {
		c.readFile(at, name)
	}
}

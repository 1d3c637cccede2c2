package checkpoint

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"abumi/internal/base/diag"
	"abumi/internal/base/text"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/model"
	"abumi/internal/core/policy"
	"abumi/internal/core/record/compiled"
	"abumi/internal/core/tree"
	"abumi/internal/domain/oversight/settings"
	"abumi/internal/domain/project"
)

// layers is all that has been read for a post.
type layers struct {
	policy   policy.Policy
	settings *settings.Settings
}

func load(p *project.Project, own *policy.Layer) *layers {
	elements := sync.OnceValue(func() *model.Model { return modelOf(p) })
	l := &layers{settings: &settings.Settings{}}
	var mistakes diag.List
	if home, err := p.Home(); err == nil {
		// Not through the cache: the settings may hold keys.
		l.settings, mistakes = settings.Read(home, func(file string, data []byte, out any, mistakes *diag.List) bool {
			read := yamlfile.Decode(file, data, out, mistakes)
			if !read {
				salvage(file, data, out)
			}
			return read
		})
	}
	origin := policy.User
	if p.Guest != nil {
		origin = policy.Server
	}
	l.policy = policy.Policy{policy.Compile(origin, l.settings.Policy, mistakes, elements), projectLayer(p, elements)}
	if own != nil {
		l.policy = append(l.policy, policy.Compile(policy.Agent, *own, nil, elements))
	}
	return l
}

func modelOf(p *project.Project) *model.Model {
	if rec, err := p.Record(); err == nil {
		return rec.Model
	}
	return model.Load(p.Tree, new(diag.List)) // what is wrong may be elsewhere in the record
}

// sound is the last project layer that depended on nothing but its file, which a lasting process need not compile for each call.
type sound struct {
	data  []byte
	layer *policy.Compiled
}

func projectLayer(p *project.Project, elements func() *model.Model) *policy.Compiled {
	var layer policy.Layer
	var mistakes diag.List
	file := policyFile(p, &mistakes)
	if file == "" {
		return policy.Compile(policy.Project, layer, mistakes, elements)
	}
	type key struct{}
	last := project.KeepFor(p, key{}, func() *atomic.Pointer[sound] { return new(atomic.Pointer[sound]) })
	data, err := p.Tree.Read(file)
	switch known := last.Load(); {
	case errors.Is(err, tree.ErrTooLarge):
		mistakes = append(mistakes, yamlfile.TooLarge(file))
	case err != nil:
		mistakes.Add(diag.Place{File: file}, "the file cannot be read", "make it a file inside the project that you can read")
	case known != nil && len(mistakes) == 0 && bytes.Equal(known.data, data):
		return known.layer
	case !compiled.In(p.CacheDir())(file, data, &layer, &mistakes):
		salvage(file, data, &layer)
	}
	ready := policy.Compile(policy.Project, layer, mistakes, elements)
	if len(ready.Mistakes) == 0 && len(layer.Confidential.Elements) == 0 {
		last.Store(&sound{data, ready})
	}
	return ready
}

// policyFile finds the project's policy. One under a name that is nearly right is a mistake, and applies meanwhile.
func policyFile(p *project.Project, mistakes *diag.List) string {
	folder, name := filepath.Split(policy.File)
	entries, _ := os.ReadDir(filepath.Join(p.Root, folder)) // unlike the tree, it lists a link that leads nowhere
	found := ""
	for _, entry := range entries {
		switch lower := strings.ToLower(entry.Name()); {
		case entry.Name() == name:
			return policy.File
		case lower == name, lower == "policy.yml":
			found = tree.Join(".", folder+entry.Name())
		}
	}
	if found != "" {
		mistakes.Add(diag.Place{File: found}, "abumi does not read a file of this name", "rename it to "+name)
	}
	return found
}

// salvage decodes a file that is not YAML without the entries that spoil it, so that one
// slip does not switch off every rule.
func salvage(file string, data []byte, out any) {
	const mostLines = 2000
	lines := slices.Collect(bytes.Lines(text.Decode(data)))
	if len(lines) > mostLines {
		return
	}
	var kept []byte
	for _, entry := range entries(lines) {
		var mistakes diag.List
		if yamlfile.Parse(file, slices.Concat(kept, entry), &mistakes); len(mistakes) > 0 {
			entry = bytes.Repeat([]byte("\n"), bytes.Count(entry, []byte("\n")))
		}
		kept = append(kept, entry...)
	}
	yamlfile.Decode(file, kept, out, new(diag.List))
}

// entries groups lines so that each rule is one group, and any other line is its own.
func entries(lines [][]byte) (groups [][]byte) {
	rules, rule := -1, -1 // the indents of the key "rules" and of the names under it
	for _, line := range lines {
		words := bytes.TrimSpace(line)
		indent := len(line) - len(bytes.TrimLeft(line, " \t"))
		switch {
		case len(words) == 0 || words[0] == '#':
			indent = rule + 1
		case bytes.HasPrefix(bytes.ToLower(words), []byte("rules:")) && (rule < 0 || indent < rule):
			rules, rule = indent, -1
		case rules >= 0 && indent > rules && rule < 0:
			rule = indent
		}
		if rule >= 0 && (indent > rule || line[0] == '\t') {
			groups[len(groups)-1] = slices.Concat(groups[len(groups)-1], line)
		} else {
			groups = append(groups, line)
		}
	}
	return groups
}

// Check returns all that is wrong in the user's settings and the project's policy, as a [diag.List].
func Check(p *project.Project) error { return For(p, "", nil).Mistakes() }

// CheckProject is [Check] for the project's file alone, with the mistakes of the rest of the record if it has any.
func CheckProject(p *project.Project) error {
	mistakes := projectLayer(p, func() *model.Model { return modelOf(p) }).Mistakes
	if len(mistakes) == 0 {
		return nil
	}
	_, err := p.Record()
	others, _ := errors.AsType[diag.List](err)
	return append(mistakes, others...).Err()
}

// Mistakes returns all that is wrong in the post's layers, as a [diag.List].
func (c *Post) Mistakes() error {
	var mistakes diag.List
	for _, layer := range c.Policy() {
		mistakes = append(mistakes, layer.Mistakes...)
	}
	return mistakes.Err()
}

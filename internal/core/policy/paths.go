package policy

import (
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/glob"
	"abumi/internal/base/secret"
	"abumi/internal/base/text"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/model"
)

// pathPattern matches in any letter case, since on many systems all cases open the same file.
type pathPattern struct {
	itself, inside glob.Glob
	absolute       bool // it may match a path outside the project and the home
	at             diag.Place
}

type element struct {
	id string
	at diag.Place
}

func (c *Compiled) pathPatterns(words []yamlfile.Word) []pathPattern {
	var patterns []pathPattern
	for _, w := range words {
		written := strings.TrimRight(strings.ToLower(strings.ReplaceAll(strings.TrimSpace(w.Text), `\`, "/")), "/")
		if written != "" && written != "**" && written != "." && written != "~" && !strings.Contains(written, "/") {
			written = "**/" + written
		}
		if folder, ok := strings.CutSuffix(written, "/**"); ok && folder != "" && !strings.ContainsAny(folder, "*?{") {
			written = folder // so that it covers the folder too
		}
		itself, err := glob.Compile(written)
		if err != nil {
			c.Mistakes.Add(w.At, fmt.Sprintf("path %q: %v", w.Text, err), "write a glob from the project's root, such as secrets/**")
			continue
		}
		inside, _ := glob.Compile(strings.TrimSuffix(written, "/**") + "/**") // as sound as the pattern itself
		patterns = append(patterns, pathPattern{itself, inside, strings.HasPrefix(written, "/") || strings.HasPrefix(written, "**"), w.At})
	}
	return patterns
}

func (p pathPattern) covers(path string) bool {
	path, absolute := strings.CutPrefix(strings.ToLower(path), "/")
	return (p.absolute || !absolute) && (p.itself.Match(path) || p.inside.Match(path))
}

// covered returns the paths that some pattern covers: all, if there is no pattern.
func covered(patterns []pathPattern, paths []string) []string {
	if len(patterns) == 0 {
		return paths
	}
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return !slices.ContainsFunc(patterns, func(p pathPattern) bool { return p.covers(path) })
	})
}

func (c *Compiled) confides() bool { return len(c.paths)+len(c.elements) > 0 }

// marks returns where the layer marks a file as confidential.
func (c *Compiled) marks(path string) (diag.Place, bool) {
	for _, p := range c.paths {
		if p.covers(path) {
			return p.at, true
		}
	}
	if len(c.elements) == 0 {
		return diag.Place{}, false
	}
	owner := c.model.OwnerOf(path)
	for _, e := range c.elements {
		if owner != nil && model.Within(owner.ID, e.id) {
			return e.at, true
		}
	}
	return diag.Place{}, false
}

// Exposes reports whether confidential content must be kept from the crossing. Memory and
// traces never take it, since they are later read by any agent.
func (f Facts) Exposes() bool {
	switch f.Checkpoint {
	case Save:
		return true
	case Egress:
		return !f.Local
	case Tool, Output:
		return !f.Local && f.Agent != ""
	default:
		return false
	}
}

// keepIn holds confidential content back: by the files that the action names, and then by its text.
func (c *Compiled) keepIn(f Facts) (Ruling, []secret.Match) {
	if !c.confides() || !f.Exposes() {
		return Ruling{}, nil
	}
	r := Ruling{Effect: Deny, Rule: ConfidentialRule, Layer: c.Origin}
	for _, path := range f.Reads {
		at, marked := c.marks(path)
		if !marked {
			continue
		}
		r.At, r.Reason = at, text.Line(path)+" is confidential, and may reach only what the user's settings mark local"
		if f.Checkpoint == Save {
			r.Effect, r.Reason = Redact, text.Line(path)+" is confidential, so its content is not saved"
		}
		return r, []secret.Match{{Kind: "confidential", End: len(f.Text)}}
	}
	if len(f.Quoted) == 0 || f.Checkpoint == Tool {
		return Ruling{}, nil
	}
	r.Effect, r.Reason = Redact, "the text quotes a confidential file"
	return r, f.Quoted
}

// Confides reports whether anything is marked confidential.
func (p Policy) Confides() bool { return slices.ContainsFunc(p, (*Compiled).confides) }

// Confidential reports whether a file is.
func (p Policy) Confidential(path string) bool {
	return slices.ContainsFunc(p, func(c *Compiled) bool {
		_, marked := c.marks(path)
		return marked
	})
}

// Restricts reports whether reading or writing a file may be anything but allowed.
func (p Policy) Restricts(path string) bool {
	covers := func(pattern pathPattern) bool { return pattern.covers(path) }
	return p.Confidential(path) || slices.ContainsFunc(p, func(c *Compiled) bool {
		return slices.ContainsFunc(c.rules, func(r rule) bool {
			return slices.ContainsFunc(r.match.reads, covers) || slices.ContainsFunc(r.match.writes, covers)
		})
	})
}

// Restricted returns globs, in lower case, outside which [Policy.Restricts] holds for no file.
func (p Policy) Restricted() []glob.Glob {
	globs := p.Marked()
	for _, c := range p {
		for _, r := range c.rules {
			for _, pattern := range slices.Concat(r.match.reads, r.match.writes) {
				globs = append(globs, pattern.itself)
			}
		}
	}
	return globs
}

// Marked returns globs, in lower case, outside which no file is confidential.
func (p Policy) Marked() (globs []glob.Glob) {
	for _, c := range p {
		for _, path := range c.paths {
			globs = append(globs, path.itself)
		}
		for _, e := range c.elements {
			globs = append(globs, codeOf(c.model, e.id)...)
		}
	}
	return globs
}

func codeOf(m *model.Model, id string) (globs []glob.Glob) {
	for _, e := range m.Elements() {
		if !model.Within(e.ID, id) {
			continue
		}
		for _, code := range e.Code {
			if g, err := glob.Compile(strings.ToLower(code)); err == nil {
				globs = append(globs, g)
			}
		}
	}
	return globs
}

// Marking is equal for two policies that mark the same elements of the same model.
func (p Policy) Marking() (marking string) {
	for _, c := range p {
		for _, e := range c.elements {
			marking += e.id + " " + c.model.Fingerprint() + "\n"
		}
	}
	return marking
}

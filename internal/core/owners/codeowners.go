// Package owners says who answers for a file or an element, from the model and
// from a CODEOWNERS file in GitHub's or GitLab's dialect.
package owners

import (
	"errors"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/tree"
)

// maxSize is GitHub's limit, past which it ignores the file.
const maxSize = 3 << 20

// CodeOwners is a project's CODEOWNERS file. The zero value gives no file an owner.
type CodeOwners struct {
	rules []rule
	index map[string][]int // the rules by their pattern's key, so that a look-up tries few
}

type rule struct {
	pattern
	section int
	exclude bool
	owners  []string
}

// Load reads the CODEOWNERS file that the project's host would use, if there is one.
// Like the hosts, it passes over lines that it cannot read.
func Load(t tree.Tree) (*CodeOwners, error) {
	for _, file := range []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"} {
		if t.Type(file) != tree.Regular {
			continue
		}
		data, err := t.Read(file)
		if errors.Is(err, tree.ErrTooLarge) || len(data) > maxSize {
			return nil, fault.Record.Errorf("%s is over %d MB: join its lines with wildcards", file, maxSize>>20)
		}
		if err != nil {
			return nil, fault.Record.Errorf("read %s: %w", file, err)
		}
		data = text.Decode(data)
		if err := diag.Unmerged(file, data); err != nil {
			return nil, err
		}
		lines := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
		if isGitLab(t, file, lines) {
			return newCodeOwners(parseGitLab(lines)), nil
		}
		return newCodeOwners(parseGitHub(lines)), nil
	}
	return &CodeOwners{}, nil
}

// isGitLab tells the dialect by the file's place, then by its syntax, then by the host's other files.
func isGitLab(t tree.Tree, file string, lines []string) bool {
	if file == ".github/CODEOWNERS" || file == ".gitlab/CODEOWNERS" {
		return file == ".gitlab/CODEOWNERS"
	}
	if slices.ContainsFunc(lines, hasGitLabSyntax) {
		return true
	}
	return t.Type(".github") != tree.Dir && (t.Type(".gitlab-ci.yml") == tree.Regular || t.Type(".gitlab") == tree.Dir)
}

func newCodeOwners(rules []rule) *CodeOwners {
	c := &CodeOwners{rules: rules, index: map[string][]int{}}
	for i, r := range rules {
		c.index[r.key] = append(c.index[r.key], i)
	}
	return c
}

// Of returns the owners of a file, which need not exist: those of the last
// matching line in each section that does not exclude it.
func (c *CodeOwners) Of(file string) []string {
	var matched []int
	for _, key := range keysOf(file) {
		for _, i := range c.index[key] {
			if c.rules[i].matches(file) {
				matched = append(matched, i)
			}
		}
	}
	slices.Sort(matched)
	winners := map[int]int{}
	for _, i := range matched {
		if last, ok := winners[c.rules[i].section]; !ok || !c.rules[last].exclude {
			winners[c.rules[i].section] = i
		}
	}
	var owners []string
	for _, i := range matched {
		if winners[c.rules[i].section] == i {
			owners = append(owners, c.rules[i].owners...)
		}
	}
	return distinct(owners)
}

// distinct drops repeats in place. The hosts take names in any letter case.
func distinct(owners []string) []string {
	seen := make(map[string]bool, len(owners))
	return slices.DeleteFunc(owners, func(owner string) bool {
		key := strings.ToLower(owner)
		repeat := seen[key]
		seen[key] = true
		return repeat
	})
}

package checkpoint

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/base/secret"
	"abumi/internal/base/text"
	"abumi/internal/core/policy"
	"abumi/internal/domain/project"
)

// Private reports whether a name in abumi's home is that of a file with keys or the user's own settings.
func Private(name string) bool {
	name = strings.ToLower(name)
	return name == "key" || strings.HasPrefix(name, "key.") || strings.HasPrefix(name, "settings.y") || name == "logins.json"
}

// keepKeys keeps an agent from reading the private files in abumi's home, whatever the policy.
func (c *Post) keepKeys(f policy.Facts) policy.Verdict {
	if f.Checkpoint != policy.Tool || f.Agent == "" {
		return policy.Verdict{}
	}
	for _, file := range f.Reads {
		name := filepath.Base(file)
		if !Private(name) {
			continue
		}
		if home, err := c.project.Home(); err == nil && file == c.name(project.RealPath(filepath.Join(home, name))) {
			return policy.Verdict{Ruling: policy.Ruling{Effect: policy.Deny, Rule: policy.KeysRule, Layer: policy.Default,
				Reason: name + " in abumi's home holds the user's keys or settings"}}
		}
	}
	return policy.Verdict{}
}

// Damage refuses a write that would put a redaction's placeholder over the original. One that
// only adds a placeholder, as to a page about them, is no damage. The error is of kind Denied.
func Damage(path string, before, after []byte) error {
	mark := []byte(secret.Placeholder)
	if len(before) == 0 || !bytes.Contains(after, mark) {
		return nil
	}
	before, after = text.Decode(before), text.Decode(after)
	added, gone := linesOnlyIn(after, before), linesOnlyIn(before, after)
	added = slices.DeleteFunc(added, func(line string) bool { return !strings.Contains(line, secret.Placeholder) })
	gone = slices.DeleteFunc(gone, func(line string) bool { return strings.Contains(line, secret.Placeholder) })
	if len(added) == 0 || !replaces(added, gone) && !losesSecret(string(before), string(after)) {
		return nil
	}
	return fault.Denied.Errorf("this write to %s was refused: it would put %s…] over the original, which you were not shown. Edit only the lines around it",
		text.Line(path), secret.Placeholder)
}

// replaces reports whether a line that goes starts as a new one does before its placeholder.
func replaces(added, gone []string) bool {
	slices.Sort(gone)
	return slices.ContainsFunc(added, func(line string) bool {
		start, _, _ := strings.Cut(line, secret.Placeholder)
		i, _ := slices.BinarySearch(gone, start)
		return i < len(gone) && strings.HasPrefix(gone[i], start)
	})
}

func losesSecret(before, after string) bool {
	return slices.ContainsFunc(secret.Find(before), func(m secret.Match) bool { return !strings.Contains(after, before[m.Start:m.End]) })
}

// Added returns the lines that a write brings, for the rules about text.
func Added(before, after []byte) string { return strings.Join(linesOnlyIn(after, before), "\n") }

// linesOnlyIn returns the lines of a that b lacks, trimmed.
func linesOnlyIn(a, b []byte) (lines []string) {
	other := map[string]bool{"": true}
	for line := range bytes.Lines(b) {
		other[string(bytes.TrimSpace(line))] = true
	}
	for line := range bytes.Lines(a) {
		if line = bytes.TrimSpace(line); !other[string(line)] {
			lines = append(lines, string(line))
		}
	}
	return lines
}

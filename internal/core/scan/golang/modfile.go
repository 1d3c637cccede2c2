package golang

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strings"

	"abumi/internal/core/scan"
)

// directive is one line of a go.mod or go.work file, with the verb of its block if it stands in one.
type directive struct {
	verb    string
	args    []string
	line    int
	comment string
}

// directives reads a go.mod or go.work file line by line. Unlike the go command's
// parser it takes a file with a mistake in it, and directives newer than this program.
func directives(src []byte) iter.Seq[directive] {
	return func(yield func(directive) bool) {
		block, number := "", 0
		for line := range bytes.Lines(src) {
			number++
			words, remark := fields(string(line))
			switch {
			case len(words) == 0:
				continue
			case words[0] == ")":
				block = ""
				continue
			case words[len(words)-1] == "(":
				block = words[0]
				continue
			case block != "":
				words = slices.Insert(words, 0, block)
			}
			if len(words) > 1 && !yield(directive{verb: words[0], args: words[1:], line: number, comment: remark}) {
				return
			}
		}
	}
}

// fields splits a line into its words, without their quotes, and its comment.
func fields(line string) (words []string, remark string) {
	for {
		line = strings.TrimSpace(line)
		if remark, ok := strings.CutPrefix(line, "//"); ok || line == "" {
			return words, strings.TrimSpace(remark)
		}
		n := strings.IndexAny(line, " \t()")
		switch {
		case line[0] == '"':
			n = quotedLen([]byte(line))
		case n < 0:
			n = len(line)
		}
		if i := strings.Index(line[:n], "//"); i > 0 && line[0] != '"' {
			n = i
		}
		n = max(n, 1)
		words, line = append(words, unquote([]byte(line[:n]))), line[n:]
	}
}

// readManifest lists the direct requirements: those marked indirect are other modules' choices.
func readManifest(file string, src []byte) (scan.Manifest, error) {
	var m scan.Manifest
	for d := range directives(src) {
		switch {
		case d.verb == "module":
			m.Name = d.args[0]
		case d.verb == "require" && d.comment != "indirect" && !strings.HasPrefix(d.comment, "indirect;"):
			m.Dependencies = append(m.Dependencies, scan.Dependency{Name: d.args[0], Line: d.line})
		}
	}
	if m.Name == "" && len(m.Dependencies) > 0 {
		return m, fmt.Errorf("%s has no module line", file)
	}
	return m, nil
}

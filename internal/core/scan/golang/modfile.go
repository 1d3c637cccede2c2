package golang

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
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

// directives reads a go.mod or go.work file line by line. Unlike the go command's parser it takes
// directives newer than this program, and goes on past a mistake. The error is the first of those.
func directives(file string, src []byte) (all []directive, err error) {
	block, opened, number := "", 0, 0
	mistake := func(line int, what string) { err = cmp.Or(err, fmt.Errorf("line %d: %s", line, what)) }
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
			if block != "" {
				mistake(opened, "this block is never closed")
			}
			block, opened = words[0], number
			continue
		case block != "":
			words = slices.Insert(words, 0, block)
		}
		if what := flaw(words); what != "" {
			mistake(number, what)
		}
		if len(words) > 1 {
			all = append(all, directive{verb: words[0], args: words[1:], line: number, comment: remark})
		}
	}
	if block != "" {
		mistake(opened, "this block is never closed")
	}
	// An empty go.mod is the usual way to keep a folder out of the module around it.
	if path.Base(file) == "go.mod" && len(all) > 0 && !slices.ContainsFunc(all, func(d directive) bool { return d.verb == "module" }) {
		err = cmp.Or(err, errors.New("it has no module line"))
	}
	return all, err
}

// flaw says what is wrong with the words of a directive, if anything.
func flaw(words []string) string {
	switch verb := words[0]; {
	case slices.Contains(words, "<<<<<<<"):
		return "a merge conflict starts here"
	case len(words) > 1 && words[1] == "(": // an empty block
	case len(words) == 1, strings.ContainsFunc(verb, func(r rune) bool { return r < 'a' || r > 'z' }):
		return "this is no directive"
	case verb == "replace" && !slices.Contains(words[:len(words)-1], "=>"):
		return "replace needs OLD => NEW"
	case verb == "require" && len(words) != 3:
		return "require needs a module and a version"
	}
	return ""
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
	all, err := directives(file, src)
	for _, d := range all {
		switch {
		case d.verb == "module":
			m.Name = d.args[0]
		case d.verb == "require" && d.comment != "indirect" && !strings.HasPrefix(d.comment, "indirect;"):
			m.Dependencies = append(m.Dependencies, scan.Dependency{Name: d.args[0], Line: d.line})
		}
	}
	return m, err
}

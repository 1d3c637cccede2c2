package rule

import (
	"bytes"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"abumi/internal/base/secret"
	"abumi/internal/base/text"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/graph"
	"abumi/internal/core/scan"
)

type patternSpec struct {
	Pattern []yamlfile.Word `yaml:"pattern,short" doc:"Regular expressions in Go's syntax. ^ and $ match at each line."`
	In      []yamlfile.Word `yaml:"in" doc:"The files that are bound. By default, all source files."`
	Skip    []lexeme        `yaml:"skip" doc:"What is read as if it were blank."`
}

// lexeme is a sort of text that a pattern can pass over.
type lexeme string

// Choices lists what can be passed over.
func (lexeme) Choices() []string { return []string{"comments", "strings"} }

type (
	forbidPatternSpec  patternSpec
	requirePatternSpec patternSpec
)

func (s *forbidPatternSpec) compile(c *compiler) Check {
	return &forbidPattern{c.patterns(patternSpec(*s))}
}

func (s *requirePatternSpec) compile(c *compiler) Check {
	return &requirePattern{c.patterns(patternSpec(*s))}
}

// patterns is what the two kinds share.
type patterns struct {
	in                *Selection
	all               []pattern
	comments, strings bool // are skipped
}

type pattern struct {
	*regexp.Regexp
	written string
	clues   []string // a match holds one of these; nil if none is known
}

func (c *compiler) patterns(s patternSpec) patterns {
	p := patterns{in: c.code(c.some("in", s.In)), comments: slices.Contains(s.Skip, "comments"), strings: slices.Contains(s.Skip, "strings")}
	for _, w := range c.some("pattern", s.Pattern) {
		written := strings.TrimSuffix(w.Text, "\n") // of a block scalar
		re := c.regexp(w, "(?m)"+written)
		if re == nil {
			continue
		}
		if re.MatchString("") {
			c.mistakes.Add(w.At, fmt.Sprintf("the pattern %q matches empty text, and so every file", written), "make it demand at least one character")
		}
		parsed, _ := syntax.Parse(re.String(), syntax.Perl) // it has compiled
		p.all = append(p.all, pattern{re, written, clues(parsed)})
	}
	return p
}

func (p pattern) mayMatch(src []byte) bool {
	return p.clues == nil || slices.ContainsFunc(p.clues, func(clue string) bool { return bytes.Contains(src, []byte(clue)) })
}

func (p *patterns) Scope() *Selection { return p.in }

func (p *patterns) statement(verb, conjunction string) string {
	written := make([]string, len(p.all))
	for i, one := range p.all {
		written[i] = one.String()
	}
	subject := "source files"
	if p.in != nil {
		subject = "the files of " + p.in.words("and")
	}
	return fmt.Sprintf("%s %s %s", subject, verb, list(written, conjunction))
}

func (p pattern) String() string { return "/" + text.Line(p.written) + "/" }

// visible returns the file with all that the patterns pass over made blank, which
// includes any waiver. Lines and columns stay as they are, and lines end in \n.
func (p *patterns) visible(f *Source) []byte {
	src := slices.Clone(f.Text())
	blank := func(part []byte) {
		for i, b := range part {
			if b != '\n' {
				part[i] = ' '
			}
		}
	}
	if p.comments || p.strings || bytes.Contains(src, []byte(graph.WaiverMark)) {
		for _, s := range f.Outline().Spans {
			part := src[s.Start:s.End]
			if s.Comment && p.comments || !s.Comment && p.strings {
				blank(part)
			} else if at := bytes.Index(part, []byte(graph.WaiverMark)); s.Comment && at >= 0 {
				blank(part[at:scan.LineEnd(part, at)])
			}
		}
	}
	return bytes.ReplaceAll(src, []byte("\r\n"), []byte("\n"))
}

type forbidPattern struct{ patterns }

func (p *forbidPattern) Statement() string { return p.statement("may not hold", "or") }

func (p *forbidPattern) JudgeFile(f *Source) (breaches []Breach) {
	var src []byte
	for _, one := range p.all {
		if !one.mayMatch(f.Text()) {
			continue
		}
		if src == nil {
			src = p.visible(f)
		}
		lines := scan.NewLines(src)
		for _, at := range one.FindAllIndex(src, -1) {
			match := bytes.TrimLeft(src[at[0]:at[1]], " \t\n")
			// A pattern may be there to catch secrets, and its subject is written to the baseline.
			b := Breach{Subject: text.Clip(text.Line(secret.Redact(string(match))), 80), Fix: "remove it, or do this another way"}
			if len(match) == 0 {
				match, b.Subject = src[at[0]:at[1]], "blank space"
			}
			b.Line, b.Column = lines.At(at[1] - len(match))
			b.Message = fmt.Sprintf("%s matches the forbidden pattern %s", text.Quote(b.Subject), one)
			breaches = append(breaches, b)
		}
	}
	return breaches
}

type requirePattern struct{ patterns }

func (p *requirePattern) Statement() string { return p.statement("must hold", "and") }

func (p *requirePattern) JudgeFile(f *Source) (breaches []Breach) {
	if f.Text() == nil {
		return nil
	}
	src := p.visible(f)
	for _, one := range p.all {
		if !one.mayMatch(src) || !one.Match(src) {
			breaches = append(breaches, Breach{
				Subject: "no " + one.String(), Message: fmt.Sprintf("nothing in the file matches the required pattern %s", one), Fix: "add what is missing",
			})
		}
	}
	return breaches
}

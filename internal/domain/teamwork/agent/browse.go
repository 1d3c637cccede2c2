package agent

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/base/glob"
	"abumi/internal/base/text"
	"abumi/internal/core/policy"
	"abumi/internal/core/team"
)

func (s *sitting) readingTools() []tool {
	return []tool{
		define(team.ReadFile, "Read a text file.", s.readFile),
		define(team.ListFiles, "List the project's files.", s.listFiles),
		define(team.Search, "Find the lines that match a regular expression.", s.searchFiles),
	}
}

type readInput struct {
	Path   string `json:"path" jsonschema:"From the project's root."`
	Offset int    `json:"offset,omitempty" jsonschema:"The first line to show. By default, 1."`
	Limit  int    `json:"limit,omitempty" jsonschema:"The most lines to show."`
}

func (s *sitting) readFile(ctx context.Context, in readInput) (output, error) {
	file, err := s.resolve(in.Path, true)
	if err != nil {
		return output{}, err
	}
	if err := s.permit(ctx, reading(team.ReadFile, file)); err != nil {
		return output{}, err
	}
	content, _, err := s.loadText(file)
	if err == nil {
		content, err = s.legible(content)
	}
	if err != nil {
		return output{}, err
	}
	lines := slices.Collect(strings.Lines(content))
	first := max(in.Offset, 1) - 1
	if first >= len(lines) {
		return output{said: fmt.Sprintf("%s has %s.", text.Quote(file), text.Count(len(lines), "line"))}, nil
	}
	end, size := first+1, len(lines[first])
	for ; end < len(lines) && (in.Limit <= 0 || end-first < in.Limit) && size+len(lines[end]) <= mostShown; end++ {
		size += len(lines[end])
	}
	said := fmt.Sprintf("Lines %d to %d of %d in %s:", first+1, end, len(lines), text.Quote(file))
	return output{said: said, data: strings.Join(lines[first:end], ""), sources: []string{file}}, nil
}

type listInput struct {
	Glob string `json:"glob,omitempty" jsonschema:"A folder, or a pattern such as src/**/*.go. By default, all."`
}

func (s *sitting) listFiles(ctx context.Context, in listInput) (output, error) {
	const most = 500
	if err := s.permit(ctx, policy.Action{Tool: team.ListFiles}); err != nil {
		return output{}, err
	}
	files, err := s.matching(in.Glob)
	files = slices.DeleteFunc(files, func(file string) bool { return !s.mayRead(team.ListFiles, file) })
	said := text.Count(len(files), "file") + "."
	if len(files) > most {
		said, files = fmt.Sprintf("The first %d of %d files. Give a narrower glob for the others.", most, len(files)), files[:most]
	}
	return output{said: said, data: strings.Join(files, "\n")}, err
}

// matching returns the files that a glob names and the agent may know of.
func (s *sitting) matching(pattern string) ([]string, error) {
	pattern = cmp.Or(strings.TrimPrefix(strings.TrimSpace(pattern), s.Project.Root), ".")
	if strings.HasPrefix(pattern, "*.") { // models mean this as a shell's find does
		pattern = "**/" + pattern
	}
	g, err := glob.Compile(pattern)
	if err != nil {
		return nil, fault.Invalid.Errorf("the glob cannot be read: %w", err)
	}
	files, err := s.project().Tree.Files()
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !g.Match(file) || s.veil.covers(file) }), err
}

type searchInput struct {
	Pattern string `json:"pattern" jsonschema:"In RE2 syntax. Start with (?i) for any letter case."`
	Glob    string `json:"glob,omitempty" jsonschema:"Where to look: a folder, or a pattern. By default, everywhere."`
}

func (s *sitting) searchFiles(ctx context.Context, in searchInput) (output, error) {
	const most = 100
	pattern, err := regexp.Compile("(?m)" + in.Pattern)
	if err != nil {
		return output{}, fault.Invalid.Errorf("the pattern cannot be read: %w", err)
	}
	if err := s.permit(ctx, policy.Action{Tool: team.Search}); err != nil {
		return output{}, err
	}
	files, err := s.matching(in.Glob)
	var found, sources []string
	for _, name := range files {
		if len(found) > most || ctx.Err() != nil {
			break
		}
		if file, lines := s.searchIn(name, pattern, most+1-len(found)); len(lines) > 0 {
			found, sources = append(found, lines...), append(sources, file)
		}
	}
	said := text.Count(len(found), "line") + " found."
	if len(found) > most {
		said, found = fmt.Sprintf("The first %d lines found. Narrow the search for the others.", most), found[:most]
	}
	return output{said: said, data: strings.Join(found, "\n"), sources: sources}, err
}

// searchIn passes over a file that the agent may not read.
func (s *sitting) searchIn(name string, pattern *regexp.Regexp, most int) (file string, found []string) {
	content, _, err := s.loadText(name)
	if err != nil || !pattern.MatchString(content) {
		return "", nil
	}
	if file, err = s.resolve(name, true); err != nil || !s.mayRead(team.Search, file) {
		return "", nil
	}
	// What is searched is what could be shown, or a match would give the rest away.
	if content, err = s.legible(content); err != nil {
		return "", nil
	}
	for i, line := range strings.Split(content, "\n") {
		if len(found) < most && pattern.MatchString(line) {
			found = append(found, fmt.Sprintf("%s:%d: %s", name, i+1, text.Clip(strings.TrimSpace(line), 240)))
		}
	}
	return file, found
}

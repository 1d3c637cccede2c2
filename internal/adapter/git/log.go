package git

import (
	"context"
	"strconv"
	"strings"
)

// LogEntry is what one commit said and changed. A move is a path in Removed and another in Added.
type LogEntry struct {
	ID                       string
	Subject, Body            string
	Added, Modified, Removed []string
}

// Latest returns the ids of the last commits of tip that are no merges, the newest first.
func (p Past) Latest(ctx context.Context, tip string, limit int) ([]string, error) {
	out, err := p.Repo.Run(ctx, "rev-list", "--no-merges", "--max-count="+strconv.Itoa(limit), "--end-of-options", tip, "--")
	return strings.Fields(out), err
}

// Commits reads commits by their ids. It looks at no file's content, so a partial clone fetches nothing.
func (p Past) Commits(ctx context.Context, ids []string) ([]LogEntry, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	out, err := Runner{Repo: p.Repo, Dir: p.Dir, Env: []string{"GIT_NO_LAZY_FETCH=1"}}.Output(ctx, []byte(strings.Join(ids, "\n")+"\n"),
		"diff-tree", "--stdin", "--always", "--root", "-r", "-z", "--relative", "--no-renames", "--name-status", "--encoding=UTF-8", "--format=%H%x00%s%x00%b")
	return parseCommits(string(out)), err
}

// parseCommits reads fields that end in NUL: an id, a subject and a body, then a letter and a path for each file.
func parseCommits(out string) []LogEntry {
	next := func() (field string) {
		field, out, _ = strings.Cut(out, "\x00")
		return strings.Clone(field)
	}
	var commits []LogEntry
	for out != "" {
		field := strings.TrimSpace(next())
		if len(field) > 1 || commits == nil {
			commits = append(commits, LogEntry{ID: field, Subject: next(), Body: next()})
			continue
		}
		switch c := &commits[len(commits)-1]; field {
		case "A":
			c.Added = append(c.Added, next())
		case "D":
			c.Removed = append(c.Removed, next())
		default:
			c.Modified = append(c.Modified, next())
		}
	}
	return commits
}

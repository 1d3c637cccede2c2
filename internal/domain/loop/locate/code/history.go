package code

import (
	"context"
	"hash/crc32"
	"path"
	"slices"
	"strings"

	"abumi/internal/adapter/git"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/search"
)

const (
	// mostCommits is how far back the index looks.
	mostCommits = 4000
	// enoughCommits is how many commits of source it takes for history to have its full weight.
	enoughCommits = 100
	// sweeping is the number of source files past which a commit says nothing of any one of them.
	sweeping = 40
	// Of a message, this many characters count.
	subjectLength, bodyLength = 200, 400
)

// commit is one commit's work on source files, by the paths that they had then.
type commit struct {
	ID      string
	Subject string
	Files   []string
	Moves   [][2]string // from and to
}

// followHistory makes the commits those of HEAD, and reports whether that changed anything.
// Where git fails they stay as they were, since files can be ranked without.
func (k *knowledge) followHistory(ctx context.Context, p *project.Project) bool {
	head := p.Git.Head(ctx).Commit
	if head == k.Head {
		return false
	}
	gone := make(map[string]commit, len(k.Commits))
	for _, c := range k.Commits {
		gone[c.ID] = c
	}
	ids, fresh, err := newCommits(ctx, git.Past{Repo: p.Git, Dir: p.Root}, head, gone)
	if err != nil {
		if ctx.Err() == nil {
			k.Head = head // so that a repository that git cannot read costs one try a commit
		}
		return false
	}
	var analyzer search.Analyzer
	for _, c := range fresh {
		digest := digestOf(c)
		if gone[c.ID] = digest; len(digest.Files) > 0 {
			message := strings.Repeat(digest.Subject+"\n", 2) + text.Clip(c.Body, bodyLength)
			k.Messages.Put(c.ID, search.Document{Words: analyzer.AnalyzeCode(message)})
		}
	}
	k.Head, k.Commits = head, nil
	for _, id := range ids {
		k.Commits = append(k.Commits, gone[id])
		delete(gone, id)
	}
	for id := range gone {
		k.Messages.Remove(id)
	}
	return true
}

// newCommits returns the ids of head's last commits, and reads those that are not known.
func newCommits(ctx context.Context, past git.Past, head string, known map[string]commit) (ids []string, fresh []git.LogEntry, err error) {
	if head == "" {
		return nil, nil, nil
	}
	if ids, err = past.Latest(ctx, head, mostCommits); err != nil {
		return nil, nil, err
	}
	fresh, err = past.Commits(ctx, slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return known[id].ID != "" }))
	return ids, fresh, err
}

func digestOf(c git.LogEntry) commit {
	sources := func(paths []string) []string {
		return slices.DeleteFunc(paths, func(file string) bool { return !IsSource(file) })
	}
	added := sources(c.Added)
	digest := commit{ID: c.ID, Moves: moves(sources(c.Removed), added)}
	if files := slices.Concat(added, sources(c.Modified)); len(files) > 0 && len(files) <= sweeping {
		digest.Subject, digest.Files = text.Clip(c.Subject, subjectLength), files
	}
	return digest
}

// moves pairs files that went with files that came: by their name and folder's name, by their
// name alone, or because they are the only two. It pairs none where it would have to choose.
func moves(removed, added []string) [][2]string {
	var pairs [][2]string
	for _, likeness := range []func(string) string{
		func(file string) string { return path.Base(path.Dir(file)) + "/" + path.Base(file) },
		path.Base,
		func(file string) string { return strings.TrimSuffix(file, path.Ext(file)) },
		path.Ext,
	} {
		went, came := map[string]int{}, map[string][]string{}
		for _, file := range removed {
			went[likeness(file)]++
		}
		for _, file := range added {
			came[likeness(file)] = append(came[likeness(file)], file)
		}
		paired := func(file string) bool { return went[likeness(file)] == 1 && len(came[likeness(file)]) == 1 }
		for _, file := range removed {
			if paired(file) {
				pairs = append(pairs, [2]string{file, came[likeness(file)][0]})
			}
		}
		removed, added = slices.DeleteFunc(slices.Clone(removed), paired), slices.DeleteFunc(slices.Clone(added), paired)
	}
	return pairs
}

// retell brings up to date what the commits say of each file. A file's Told is the checksum of that.
func (k *knowledge) retell(l *links) {
	subjects := make([][]byte, len(k.Files))
	for i, c := range k.Commits {
		for _, f := range l.changed[i] {
			subjects[f] = append(append(subjects[f], c.Subject...), '\n')
		}
	}
	var analyzer search.Analyzer
	for i := range k.Files {
		if f, sum := &k.Files[i], crc32.ChecksumIEEE(subjects[i]); sum != f.Told {
			f.Told = sum
			k.Subjects.Put(f.Path, search.Document{Words: analyzer.AnalyzeCode(string(subjects[i]))})
		}
	}
}

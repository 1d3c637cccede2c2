package guard

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/adapter/git"
	"abumi/internal/core/graph"
	"abumi/internal/core/tree"
	"abumi/internal/domain/harness/setup"
)

// snapshot is the work tree just before a tool whose effect cannot be told
// beforehand. Git has the clean files; of the others it keeps copies.
type snapshot struct {
	Mark  git.Mark              `json:"mark"`
	Files map[string]tree.Stamp `json:"files"`          // the zero stamp for one that is missing
	Only  bool                  `json:"only,omitempty"` // the tool touches no other files than these

	Git      gitUse   `json:"git,omitempty"`
	Evidence evidence `json:"evidence"`

	taken int64 // by the file system's clock, which also stamps the files
}

// maxCopy is the size of the largest file that a snapshot keeps.
const maxCopy = 1 << 20

func (g *Guard) watchName() string { return nameFor(g.key, g.event.Call) }

func (s *site) copyOf(file string, stamp tree.Stamp) string {
	version, _ := json.Marshal(stamp) // four numbers
	return guardDir(s.p, "copies", nameFor(file, string(version)))
}

// watch takes a snapshot of some files, or with none of the whole project.
func (s *site) watch(ctx context.Context, only []string) {
	if err := s.takeSnapshot(ctx, only); err != nil {
		s.Fault(err)
	} else if !slices.Contains(s.memo.Watches, s.watchName()) {
		s.memo.Watches = append(s.memo.Watches, s.watchName())
	}
}

func (s *site) takeSnapshot(ctx context.Context, files []string) error {
	snap := snapshot{Files: map[string]tree.Stamp{}, Only: files != nil, Git: gitUseOf(s.script()), Evidence: s.gather(s.script())}
	if !snap.Only {
		dirty, err := s.dirty()
		if err != nil {
			return err
		}
		files = slices.AppendSeq(append(setup.WiringFiles(), s.operands()...), maps.Keys(dirty))
		if s.p.Git != nil {
			snap.Mark = s.p.Git.Mark(ctx)
		}
	}
	for _, file := range files {
		stamp := tree.StatFile(s.abs(file))
		snap.Files[file] = stamp
		if stamp == (tree.Stamp{}) || stamp.Size > maxCopy || !s.worthCopying(file) {
			continue
		}
		if err := keepOnce(s.copyOf(file, stamp), func() []byte { return readFile(s.abs(file)) }); err != nil {
			return err
		}
	}
	data, err := json.Marshal(snap)
	if err != nil {
		return err
	}
	return keep(guardDir(s.p, "snapshots", s.watchName()), data)
}

// operands returns the source files that the command is given. A copy of one spares a call of git afterwards.
func (s *site) operands() (files []string) {
	for _, call := range s.script().Calls {
		for _, place := range call.Places() {
			if file := s.rel(place); call.Opaque && graph.LanguageOf(file) != nil && s.p.Tree.Type(file) == tree.Regular && tree.StatFile(place).Size <= maxCopy {
				files = append(files, file)
			}
		}
	}
	return files
}

// worthCopying leaves out hidden files that no check reads, such as .env.
func (s *site) worthCopying(file string) bool {
	return !strings.HasPrefix(filepath.Base(file), ".") || setup.IsWiring(file)
}

func (s *site) readSnapshot(name string) (snapshot, bool) {
	var snap snapshot
	file := guardDir(s.p, "snapshots", name)
	data, err := os.ReadFile(file)
	snap.taken = tree.StatFile(file).Changed
	return snap, err == nil && json.Unmarshal(data, &snap) == nil
}

func (s *site) unwatch(name string) {
	s.memo.Watches = slices.DeleteFunc(s.memo.Watches, func(w string) bool { return w == name })
	_ = os.Remove(guardDir(s.p, "snapshots", name)) // what is left goes in time: see tidy
}

// dirty returns the project's files that git does not have as they are. Outside a repository that is all of them.
func (s *site) dirty() (map[string]git.Dirty, error) {
	if s.p.Git != nil {
		status, err := s.status()
		return s.inProject(status), err
	}
	files, err := s.p.Tree.Files()
	dirty := make(map[string]git.Dirty, len(files))
	for _, file := range files {
		dirty[file] = git.Dirty{}
	}
	return dirty, err
}

// inProject keys the files of the repository that lie in this project by their path in it.
func (s *site) inProject(files []git.Dirty) map[string]git.Dirty {
	prefix := s.p.Prefix()
	inside := make(map[string]git.Dirty, len(files))
	for _, d := range files {
		if file, ok := strings.CutPrefix(d.Path, prefix); ok && !strings.HasSuffix(file, "/") {
			inside[file] = d
		}
	}
	return inside
}

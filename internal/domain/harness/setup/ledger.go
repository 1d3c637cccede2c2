package setup

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"abumi/internal/adapter/client"
	"abumi/internal/adapter/client/roster"
	"abumi/internal/base/digest"
	"abumi/internal/base/jsonfile"
	"abumi/internal/base/ospath"
	"abumi/internal/base/wholefile"
)

// Undoing removes abumi's entries and whatever that leaves empty. The ledger
// holds the one thing that the files cannot tell: what was there, and empty,
// before. It holds none of the user's settings.
type ledger struct {
	Files   map[string]vacancy `json:"files"`   // by real path
	Folders []string           `json:"folders"` // real paths
}

// vacancy is what was empty in a JSON file, as it was written.
type vacancy struct {
	Whole      *string           `json:"whole,omitempty"`
	Containers map[string]string `json:"containers,omitempty"` // by path
}

func (s Site) ledgerPath() string {
	return filepath.Join(s.state, "setup", digest.Hex(s.realPath("."), 8)+".json")
}

// readLedger takes a ledger that is lost or broken for an empty one, as on a teammate's machine.
func (s Site) readLedger() ledger {
	var l ledger
	if data, err := os.ReadFile(s.ledgerPath()); err != nil || json.Unmarshal(data, &l) != nil || l.Files == nil {
		return ledger{Files: map[string]vacancy{}}
	}
	return l
}

func (s Site) writeLedger(l ledger) error {
	data, err := json.Marshal(l)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(s.ledgerPath()), 0o700)
	}
	if err == nil {
		err = wholefile.Write(s.ledgerPath(), bytes.NewReader(data), 0o600)
	}
	if err != nil {
		return fmt.Errorf("keep what undoing needs: %w; set ABUMI_HOME to a folder that you can write", err)
	}
	return nil
}

// learn notes what is empty in a file that abumi is about to enter.
func (l *ledger) learn(f *file, e client.Entry) {
	if entries := neighbours(e); untouched(f.before, entries) {
		l.Files[f.real] = vacancyOf(f.before, entries)
	}
}

// learnFolder notes the nearest folder above a new file if it is empty, and
// forgets those that no longer exist.
func (l *ledger) learnFolder(f *file) {
	dir := filepath.Dir(f.real)
	for ; !ospath.Exists(dir); dir = filepath.Dir(dir) {
		l.Folders = slices.DeleteFunc(l.Folders, func(known string) bool { return known == dir })
	}
	if inside, err := os.ReadDir(dir); err == nil && len(inside) == 0 && !slices.Contains(l.Folders, dir) {
		l.Folders = append(l.Folders, dir)
	}
}

// vacancy tells what was empty in a file before setup: from the ledger or, on
// another machine, from the last commit in which the file had none of abumi's entries.
func (p *plan) vacancy(ctx context.Context, f *file, e client.Entry) vacancy {
	if v, ok := p.ledger.Files[f.real]; ok {
		return v
	}
	var v vacancy
	if _, err := os.Readlink(p.path(f.name)); err == nil {
		v.Whole = new("{}\n") // setup never makes the target of a link, so that was there
	}
	entries := neighbours(e)
	for content := range p.committed(ctx, f.name) {
		if untouched(content, entries) {
			v = vacancyOf(content, entries)
			break
		}
	}
	p.ledger.Files[f.real] = v
	return v
}

// neighbours gives the entries of every client that go into the same file as e.
func neighbours(e client.Entry) []client.Entry {
	var entries []client.Entry
	for _, c := range roster.All() {
		entries = append(entries, slices.DeleteFunc(c.Wiring().Entries, func(other client.Entry) bool { return other.File != e.File })...)
	}
	return entries
}

func untouched(content []byte, entries []client.Entry) bool {
	return !slices.ContainsFunc(entries, func(e client.Entry) bool { return len(marks(e, content)) > 0 })
}

func vacancyOf(content []byte, entries []client.Entry) vacancy {
	if content == nil {
		return vacancy{}
	}
	f, err := parseJSON(content)
	if err != nil {
		return vacancy{}
	}
	if bare(f, entries[0]) {
		return vacancy{Whole: new(string(content))}
	}
	v := vacancy{Containers: map[string]string{}}
	for _, e := range entries {
		for path := jsonfile.Path(e.Path); len(path) > 0; path = path[:len(path)-1] {
			if f.Empty(path) {
				v.Containers[path.String()] = f.Text(path)
			}
		}
	}
	return v
}

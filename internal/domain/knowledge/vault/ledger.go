package vault

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"abumi/internal/base/digest"
	"abumi/internal/base/fault"
	"abumi/internal/base/wholefile"
	"abumi/internal/domain/knowledge/memory"
)

const ledgerFile = ownFolder + "/ledger.json"

// ledger says what the vault was like after the last sync. Without it, a note
// that differs from its memory counts as changed on both sides.
type ledger struct {
	Project string            `json:"project,omitempty"`
	Notes   map[string]entry  `json:"notes"`  // by the memory's id
	Pages   map[string]string `json:"pages"`  // the gist of the notes of elements and ADRs, by what they show
	Copies  map[string]string `json:"copies"` // by path, the gist of notes that only repeat another

	saved []byte
}

// entry is the last agreement between a memory and its note.
type entry struct {
	Path    string `json:"path"`
	Version string `json:"version"` // the memory's
	Gist    string `json:"gist"`    // the note's
	Carries string `json:"carries"` // the id in the note, which may be another until the note is next written
}

func loadLedger(f *folder, project string, memories map[string]memory.Memory) (*ledger, error) {
	l := new(ledger)
	data, err := f.root.ReadFile(ledgerFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Unavailable.Errorf("read the vault's ledger: %w", err)
	}
	if json.Unmarshal(data, l) != nil { // a damaged one is as good as none
		l = new(ledger)
	}
	ours := len(l.Notes) == 0 && l.Project == "" || project != "" && l.Project == project
	for id := range l.Notes {
		if _, known := memories[id]; known {
			ours = true
		} else {
			delete(l.Notes, id)
		}
	}
	if !ours {
		return nil, fault.Invalid.Errorf("%s is the vault of another project or store: give another folder, or delete %s in it to take in all its notes here",
			f.root.Name(), ownFolder)
	}
	l.Project, l.saved = project, data
	l.Notes, l.Pages, l.Copies = orEmpty(l.Notes), orEmpty(l.Pages), orEmpty(l.Copies)
	return l, nil
}

func orEmpty[V any](m map[string]V) map[string]V {
	if m == nil {
		return map[string]V{}
	}
	return m
}

func (l *ledger) save(f *folder) error {
	data, err := json.MarshalIndent(l, "", " ")
	if err == nil && !bytes.Equal(data, l.saved) {
		err = wholefile.Write(filepath.Join(f.root.Name(), ledgerFile), bytes.NewReader(data), 0o600)
	}
	if err != nil {
		return fault.Unavailable.Errorf("write the vault's ledger: %w", err)
	}
	return nil
}

func fingerprint(parts ...any) string {
	return digest.Hex(fmt.Sprintf("%q", parts), 12)
}

package vault

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/knowledge/memory"
)

// The folders that new notes go to. A person may move them anywhere in the vault.
const (
	memoryFolder   = "Memories"
	historyFolder  = "History"
	elementFolder  = "Elements"
	decisionFolder = "Record" // neither it nor its notes may be named as ADRs are, or they would be read as such
)

// push writes the notes that are missing or behind.
func (s *pass) push(ctx context.Context) error {
	decisions, err := s.record.Decisions.All()
	if err != nil {
		return err
	}
	s.pages = s.findPages()
	s.placeRecord(decisions)
	s.placeMemories()
	for _, m := range s.memories {
		if err := cmp.Or(ctx.Err(), s.pushMemory(m)); err != nil {
			return err
		}
	}
	return s.pushRecord(decisions)
}

// findPages lists the notes that exist.
func (s *pass) findPages() *pages {
	p := &pages{taken: names{}, paths: map[subject]string{}, shown: map[string]subject{}, coming: map[string]string{}}
	for _, path := range slices.Sorted(maps.Keys(s.files)) {
		p.taken[fold(stem(path))]++
		to, id, _ := strings.Cut(s.files[path].get(keyPage), ":")
		first := p.paths[subject{to, id}]
		if (to == memory.ToElement || to == memory.ToADR) && (first == "" || len(path) < len(first)) { // not a copy
			p.put(subject{to, id}, path)
		}
	}
	for id, f := range s.owners {
		if s.byID[id].State != memory.Erased {
			p.put(subject{memory.ToMemory, id}, f.path)
		}
	}
	return p
}

// placeMemories names the notes that are missing. Active memories get the first pick, and then the oldest.
func (s *pass) placeMemories() {
	for _, dir := range []string{memoryFolder, historyFolder} {
		for _, m := range slices.Backward(s.memories) {
			if s.owners[m.ID] == nil && m.State != memory.Erased && (m.State == memory.Active) == (dir == memoryFolder) {
				s.pages.put(subject{memory.ToMemory, m.ID}, s.pages.taken.claim(dir, cmp.Or(m.Title, opening(m.Content))))
			}
		}
	}
}

func (s *pass) pushMemory(m memory.Memory) error {
	old := s.owners[m.ID]
	if old != nil && old.faulty() {
		return nil
	}
	if m.State == memory.Erased {
		if old == nil {
			delete(s.ledger.Notes, m.ID)
			return nil
		}
		return s.remove(old)
	}
	n := s.noteOf(m)
	if old != nil && s.ledger.Notes[m.ID].Version == m.Version() {
		// Its words stay the person's own, with any secret that memory left out.
		n.body = s.forObsidian(old.body, m)
	}
	written, err := s.write(s.pages.paths[subject{memory.ToMemory, m.ID}], old, n)
	if written != nil {
		s.agree(written, m)
	}
	return err
}

func (s *pass) noteOf(m memory.Memory) note {
	n := note{own: map[string][]string{}, body: trimBody(s.forObsidian(m.Content, m))}
	n.add(keyTitle, m.Title)
	n.add(keyKind, string(m.Kind))
	for _, id := range m.Elements {
		n.add(keyElements, s.pages.linkTo(subject{memory.ToElement, id}))
	}
	n.add(keyKeywords, m.Keywords...)
	n.add(keyID, m.ID)
	n.add(ownPrefix+"author", m.Author)
	n.add(ownPrefix+"written", text.Date(m.Created))
	if m.Verified != nil {
		n.add(ownPrefix+"verified-by", m.Verified.By)
	}
	if m.State != memory.Active {
		n.add(ownPrefix+"state", string(m.State))
	}
	if m.SupersededBy != "" {
		n.add(ownPrefix+"superseded-by", s.pages.linkTo(subject{memory.ToMemory, m.SupersededBy}))
	}
	return n
}

// write puts n at path in place of old, which may be nil, and keeps the properties that a person added.
// It returns the file as it now is, or nil if somebody else wrote it first.
func (s *pass) write(path string, old *file, n note) (*file, error) {
	if old != nil {
		if n.whole() == old.whole() {
			return old, nil
		}
		n.others, n.crlf = old.others, old.crlf
	}
	data, err := n.format()
	if err != nil {
		return nil, s.passOver(cmp.Or(old, &file{path: path}), err)
	}
	if old == nil {
		err = s.folder.create(path, data)
	} else {
		err = s.folder.replace(old, data)
	}
	if err != nil {
		return nil, failed("write", path, err)
	}
	s.report.Written = append(s.report.Written, path)
	return &file{path: path, data: data, note: n}, nil
}

func (s *pass) remove(f *file) error {
	err := s.folder.replace(f, nil)
	if err == nil {
		s.report.Removed = append(s.report.Removed, f.path)
	}
	return failed("remove", f.path, err)
}

func failed(verb, path string, err error) error {
	if err == nil || errors.Is(err, errOvertaken) {
		return nil
	}
	return fault.Unavailable.Errorf("%s %s in the vault: %w", verb, path, err)
}

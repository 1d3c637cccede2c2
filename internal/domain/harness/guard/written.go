package guard

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"abumi/internal/core/conformance"
	"abumi/internal/core/graph"
	"abumi/internal/core/tree"
)

// written is a source file that the agent has written since it last finished, by the digests of two contents.
type written struct {
	Was string `json:"was,omitempty"` // before its writes, of which a copy is kept; "" if there was no file
	Now string `json:"now"`           // as it left it
}

// mostWritten bounds the files that one event claims, and that a conversation keeps for its last look.
const mostWritten = 200

// wrote notes that the agent changes files from what before has to these contents.
func (s *site) wrote(before tree.Tree, files map[string][]byte) {
	for _, file := range slices.Sorted(maps.Keys(files))[:min(len(files), mostWritten)] {
		now := digestOf(files[file])
		s.claim(file, now)
		w, known := s.memo.Written[file]
		if graph.LanguageOf(file) == nil || !known && len(s.memo.Written) == mostWritten || s.rec.Tree.Ignored(file) {
			continue
		}
		old, _ := before.Read(file) // nil stands for no file
		// If somebody else has changed it since the agent did, the count starts afresh.
		if was := digestOf(old); !known || w.Now != was {
			if w.Was = ""; old != nil {
				w.Was = was
				_ = keepOnce(guardDir(s.p, "copies", was), func() []byte { return old }) // without it, the last look passes over the file
			}
		}
		s.memo.Written[file] = written{Was: w.Was, Now: now}
	}
}

// lastLook judges all the agent's writes together, since two that each keep the
// rules can break one: an import of a file that is made later, or the halves of a cycle.
func (s *site) lastLook(ctx context.Context) []conformance.Finding {
	old := map[string][]byte{}
	for file, w := range s.memo.Written {
		if digestOf(readFile(s.abs(file))) != w.Now {
			continue // the write did not land, or somebody has been at the file since
		}
		if w.Was == "" {
			old[file] = nil
		} else if kept := readFile(guardDir(s.p, "copies", w.Was)); kept != nil {
			old[file] = kept
		}
	}
	if len(old) == 0 {
		return nil
	}
	report, err := conformance.Compare(ctx, s.rec, s.p.Scanner().With(old), s.p.Scanner(), slices.Collect(maps.Keys(old)), s.options())
	if err != nil {
		s.Fault(err)
		return nil
	}
	return slices.DeleteFunc(report.Findings, func(f conformance.Finding) bool {
		// Whoever changed a link of the chain after the agent's write may have closed it.
		return slices.ContainsFunc(f.Chain, func(step conformance.Step) bool {
			_, own := old[step.File]
			return !own && tree.StatFile(s.abs(step.File)).Changed >= tree.StatFile(s.claimFile(f.File)).Changed
		})
	})
}

func (s *site) claimFile(file string) string { return guardDir(s.p, "claims", nameFor(file)) }

// claim tells other agents' guards in this worktree that a file with this digest is this agent's doing.
// Without the claim, another agent is at worst asked whether the change was its own.
func (s *site) claim(file, content string) {
	note := []byte(s.key + " " + content)
	// All claims have one length, so one is written in place: replacing a file waits for the disk.
	f, err := os.OpenFile(s.claimFile(file), os.O_WRONLY, 0)
	if err != nil {
		_ = keep(s.claimFile(file), note)
		return
	}
	_, _ = f.Write(note)
	_ = f.Close()
}

// claimOn returns the conversation that last claimed a file, and the digest of what it wrote.
func (s *site) claimOn(file string) (key, content string) {
	key, content, _ = strings.Cut(string(readFile(s.claimFile(file))), " ")
	return key, content
}

// claimedByAnother reports whether another agent has written the file since a time, or had announced what it now holds.
func (s *site) claimedByAnother(file string, since int64) bool {
	key, content := s.claimOn(file)
	if key == "" || key == s.key {
		return false
	}
	return tree.StatFile(s.claimFile(file)).Changed >= since || content == digestOf(readFile(s.abs(file)))
}

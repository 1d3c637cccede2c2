package agent

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/adapter/client"
	"abumi/internal/adapter/git"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/policy"
	"abumi/internal/core/team"
	"abumi/internal/domain/harness/guard"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/teamwork/agent/screen"
)

// mostWritten bounds what one tool may add to the journal, in bytes.
const mostWritten = 32 << 20

func (s *sitting) guard() guard.Member {
	return guard.Member{Project: s.Project, Run: s.Run, Session: s.Session, Agent: s.Agent.Name}
}

// permit puts a tool call to policy and to the guard before it runs. A refusal is of kind [fault.Denied].
func (s *sitting) permit(ctx context.Context, action policy.Action, writes ...client.Write) error {
	action.Checkpoint, action.Text = policy.Tool, cmp.Or(action.Text, action.Command)
	if _, err := s.post.Pass(ctx, action); err != nil || action.Command == "" && len(writes) == 0 {
		return err
	}
	verdict, err := s.guard().Before(ctx, action.Tool, action.Command, writes)
	if err == nil && verdict.Refusal != "" {
		return fault.Denied.Errorf("%s", verdict.Refusal)
	}
	return err
}

// settlement is what became of a tool's writes.
type settlement struct {
	remark string // for the agent
	undone bool
}

// settle judges all that has been written since it last did, and takes back what may not stay.
// Nobody is asked again about the permitted files. It finishes also when ctx ends, so that nothing is left unjudged.
func (s *sitting) settle(ctx context.Context, tool string, permitted ...string) (settlement, error) {
	ctx = context.WithoutCancel(ctx)
	var result settlement
	var waiting error
	for round := 0; ; round++ {
		tree, differences, err := s.bench.look(ctx)
		if err != nil || len(differences) == 0 {
			return result, errors.Join(err, waiting)
		}
		verdict, err := s.judge(ctx, tool, differences, permitted)
		switch {
		case isWaiting(err):
			waiting, verdict.Refusal = err, err.Error()
		case isRefusal(err):
			verdict.Refusal = err.Error()
		case err != nil:
			return result, errors.Join(err, s.bench.undo(ctx, differences))
		case verdict.Refusal == "":
			if result.undone {
				result.remark += " The other changes stay."
			}
			s.bench.accepted, result.remark = tree, paragraphs(result.remark, verdict.Remark)
			return result, waiting
		}
		// First only the files at fault go, and then, if the rest cannot stand without them, all.
		atFault := slices.DeleteFunc(slices.Clone(differences), func(d git.Difference) bool { return !slices.Contains(verdict.Files, s.bench.file(d)) })
		if round == 0 && len(atFault) > 0 {
			differences = atFault
		}
		if err := s.bench.undo(ctx, differences); err != nil {
			return result, err
		}
		result = settlement{undone: true, remark: paragraphs(result.remark, verdict.Refusal, s.tookBack(differences))}
		if round == mostSettlings {
			return result, fault.Conflict.Errorf("something keeps writing what is refused: %s", result.remark)
		}
	}
}

const mostSettlings = 20

func (s *sitting) tookBack(differences []git.Difference) string {
	files := make([]string, len(differences))
	for i, d := range differences {
		files[i] = text.Line(s.bench.file(d))
	}
	return "abumi has put back as it was: " + text.Some(files, 20) + "."
}

func (s *sitting) judge(ctx context.Context, tool string, differences []git.Difference, permitted []string) (guard.Verdict, error) {
	if !s.mayWrite() {
		return guard.Verdict{Refusal: "You may change no file in this turn."}, nil
	}
	if s.bench.size(differences) > mostWritten {
		return guard.Verdict{Refusal: fmt.Sprintf("One call may write at most %d MB. Put what is built where git ignores it.", mostWritten>>20)}, nil
	}
	before, now, err := s.bench.contents(ctx, differences)
	if err != nil {
		return guard.Verdict{}, err
	}
	for _, file := range slices.Sorted(maps.Keys(now)) {
		if reason := s.unfit(file, before[file], now[file]); reason != "" {
			return guard.Verdict{Refusal: text.Line(file) + " " + reason, Files: []string{file}}, nil
		}
		if s.post.Policy().Empty() {
			continue
		}
		action := policy.Action{Checkpoint: policy.Tool, Tool: tool, Writes: []string{file}, Text: checkpoint.Added(before[file], now[file])}
		if effect := s.post.Judge(action).Effect; effect == policy.Deny || effect == policy.Ask && !slices.Contains(permitted, file) {
			if _, err := s.post.Pass(ctx, action); err != nil {
				return guard.Verdict{Files: []string{file}}, err
			}
		}
	}
	return s.guard().After(ctx, tool, before, now)
}

// unfit says why the runner itself refuses a write, if it does.
func (s *sitting) unfit(file string, before, now []byte) string {
	switch mark := []byte(screen.Mark); {
	case !filepath.IsLocal(file):
		return "is outside the project."
	case s.veil.covers(file):
		return "is withheld from you."
	case s.veil.masks() && before != nil && bytes.Count(now, mark) > bytes.Count(before, mark):
		return "would have " + screen.Mark + " in place of words that you were not shown. Edit around them."
	default:
		return ""
	}
}

// mayWrite reports whether anything that the agent writes can stay.
func (s *sitting) mayWrite() bool {
	if s.ReadOnly {
		return false
	}
	for _, listed := range s.Agent.Tools {
		if s.canWrite(listed.Text) {
			return true
		}
	}
	return false
}

// canWrite reports whether a tool of this name may change files. It needs nothing outside the turn.
func (s *sitting) canWrite(tool string) bool {
	return slices.Contains([]string{team.WriteFile, team.EditFile, team.DeleteFile, team.RunCommand}, tool) || s.Team.Contract(tool).Server.Text != ""
}

// paragraphs joins the parts that are not empty.
func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

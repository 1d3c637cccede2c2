package run

import (
	"slices"

	"abumi/internal/core/team"
	"abumi/internal/domain/harness/alert"
)

// State is all that is needed to go on with a run. It is plain data, so that
// a run outlasts its process, its executable and its database: add fields, and rename none.
type State struct {
	Summary
	Source team.Source `json:"source"`
	Limits Limits      `json:"limits"`
	Lanes  []Lane      `json:"lanes"` // one for each step, and last one for the whole

	// Root is the checkout in which the user started the run, which vouches for its team. It is empty if a server did.
	Root    string   `json:"root,omitempty"`
	Into    string   `json:"into"`              // the branch to merge into; empty on a detached head
	Base    string   `json:"base"`              // the commit that the diff starts from
	Tip     string   `json:"tip"`               // the work of the finished steps
	Carried []string `json:"carried,omitempty"` // the files of the user's uncommitted record, with which the branch starts
	Offer   string   `json:"offer,omitempty"`   // the commit that a person is shown
	Merged  string   `json:"merged,omitempty"`

	Session     string         `json:"session,omitempty"`
	Heard       map[string]int `json:"heard,omitempty"`     // by agent, how many live updates have reached its work
	Decisions   []string       `json:"decisions,omitempty"` // what people have answered
	Escalations []Escalation   `json:"escalations,omitempty"`
	Conclusions []Conclusion   `json:"conclusions,omitempty"` // the producer's
	Memories    []string       `json:"memories,omitempty"`
}

// Lane is a step, with what only its conductor needs to know.
type Lane struct {
	Step
	Move  int    `json:"move"`            // counts its moves, and so names the next
	Start string `json:"start,omitempty"` // the commit from which its own work counts

	Speeches  []string `json:"speeches,omitempty"`
	Feedback  []Remark `json:"feedback,omitempty"`  // for its next turn
	Warnings  []Remark `json:"warnings,omitempty"`  // for the inspector to confirm as fixed
	Bring     string   `json:"bring,omitempty"`     // a commit to merge before its next turn
	Conflicts []string `json:"conflicts,omitempty"` // the files in which a merge left marks

	Heard     int  `json:"heard,omitempty"`     // live updates, in its last turn
	Fixes     int  `json:"fixes,omitempty"`     // in this round of loop A
	Reviews   int  `json:"reviews,omitempty"`   // in this round of loop B
	Reviewed  bool `json:"reviewed,omitempty"`  // loop B is behind it
	Suggested bool `json:"suggested,omitempty"` // its owner has had the gate's suggestions; of the whole, the producer has overruled
	Vetoed    bool `json:"vetoed,omitempty"`    // its peer's last review had a BLOCK
	Stopped   bool `json:"stopped,omitempty"`   // its last turn, gate or merge was cut short

	Announced string `json:"announced,omitempty"` // the last question that the webhooks were told of
	Left      string `json:"left,omitempty"`      // the git tree of its worktree, as a failure left it

	Trouble *Trouble      `json:"trouble,omitempty"`
	Asked   Asked         `json:"asked,omitempty"`
	Alerts  []alert.Alert `json:"alerts,omitempty"` // not yet resolved
}

// Trouble is a failure on its way up to a person.
type Trouble struct {
	Cause Cause    `json:"cause"`
	From  Stage    `json:"from"`
	Title string   `json:"title"`
	Views []string `json:"views,omitempty"` // the inspector's and the producer's
}

// Asked is the sort of a lane's question, which decides what its answer does.
type Asked string

// The sorts of question.
const (
	AskedByAgent   Asked = "agent"
	AskedByPolicy  Asked = "policy"
	AskedForTime   Asked = "time"
	AskedForBudget Asked = "budget"
	AskedToSettle  Asked = "trouble"
	AskedToCheck   Asked = "check"
	AskedToMerge   Asked = "merge"
)

// Steps returns the lanes of the team's steps.
func (s *State) Steps() []Lane { return s.Lanes[:len(s.Lanes)-1] }

// Whole returns the lane of what is done to all steps together. Its id is empty.
func (s *State) Whole() *Lane { return &s.Lanes[len(s.Lanes)-1] }

// Lane returns the lane of a step, or nil.
func (s *State) Lane(id string) *Lane {
	if i := slices.IndexFunc(s.Steps(), func(l Lane) bool { return l.ID == id }); i >= 0 {
		return &s.Lanes[i]
	}
	return nil
}

// Awaits returns the ids of the questions that hold a lane up.
func (s *State) Awaits() []string {
	var ids []string
	for i := range s.Lanes {
		if id := s.Lanes[i].Question; id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

// ending reports whether the run is past the point at which anything said to it could change its work.
func (s *State) ending() bool {
	return s.Whole().Stage == Merging || s.Whole().Stage == Closing
}

func lanesOf(t *team.Team) []Lane {
	var lanes []Lane
	for _, s := range t.Steps {
		step := Step{ID: s.ID, Agent: s.Agent.Text, Task: s.Task, Phase: s.Phase.Text, Stage: Pending}
		for _, need := range s.Needs {
			step.Needs = append(step.Needs, need.Text)
		}
		for _, c := range s.Gate {
			step.Gate = append(step.Gate, Check{Check: c.Check, Kind: kindOf(c), Severity: c.Severity, Result: Unchecked})
		}
		lanes = append(lanes, Lane{Step: step})
	}
	return append(lanes, Lane{Step: Step{Agent: t.Producer().Name, Stage: Inspecting}})
}

func kindOf(c team.Check) string {
	switch {
	case c.Run != "":
		return "command"
	case c.Conformance:
		return "conformance"
	case c.Person:
		return "person"
	default:
		return "judge"
	}
}

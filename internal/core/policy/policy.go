// Package policy says what is allowed at each crossing, and by which rule.
//
// All is allowed until a rule says otherwise, no rule can allow, and the strictest
// verdict wins. So a layer that is added can only tighten, whatever it holds.
package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/secret"
)

// Checkpoint is a kind of crossing.
type Checkpoint string

// The checkpoints.
const (
	Input  Checkpoint = "input"
	Tool   Checkpoint = "tool"
	Egress Checkpoint = "egress"
	Output Checkpoint = "output"
	Save   Checkpoint = "save"
)

// Choices lists the checkpoints.
func (Checkpoint) Choices() []string { return []string{"input", "tool", "egress", "output", "save"} }

// Action is one crossing.
type Action struct {
	Checkpoint Checkpoint
	Tool       string
	Command    string   // a shell command line
	Dir        string   // where the command runs and relative paths start; by default, the project's root
	Reads      []string // at any other checkpoint than tool, the files that the text came from
	Writes     []string
	Endpoint   string // at egress, its name in the settings
	Address    string // the URL of an endpoint that a variable names
	Text       string
}

// Facts is an action with all that has been found out about it. Its paths start at
// the project's root, or with ~/ or / if they lie outside.
type Facts struct {
	Action
	Agent string // empty for a person
	Local bool   // what crosses stays on the user's machines: the endpoint is local, or else the agent's model
	Calls []Call
	// MayRead are files that a command which cannot be seen through may read.
	MayRead []string
	// Quoted are the parts of the text that a confidential file holds.
	Quoted []secret.Match
}

// Effect is what a verdict does.
type Effect string

// The effects, from the mildest.
const (
	Allow  Effect = "allow"
	Redact Effect = "redact"
	Ask    Effect = "ask"
	Deny   Effect = "deny"
)

// Compare orders effects from the mildest.
func (e Effect) Compare(other Effect) int {
	order := []Effect{Allow, Redact, Ask, Deny}
	return cmp.Compare(slices.Index(order, e), slices.Index(order, other))
}

// Ruling is what one rule says of an action. It never holds the action's text.
type Ruling struct {
	Effect Effect     `json:"effect" enum:"allow,redact,ask,deny"`
	Rule   string     `json:"rule,omitempty"`
	Layer  Origin     `json:"layer" enum:"default,server,user,project,agent"`
	Reason string     `json:"reason"`
	At     diag.Place `json:"at,omitzero" jsonschema:"Where the rule is written."`
}

// String gives the rule, its layer and its reason.
func (r Ruling) String() string {
	if r.Rule == "" {
		return r.Reason
	}
	return fmt.Sprintf("%s (%s policy): %s", r.Rule, r.Layer, r.Reason)
}

// Verdict is the ruling that decides: the strictest, and between equals that of the widest layer.
type Verdict struct {
	Ruling
	Others []Ruling `json:"others,omitempty" jsonschema:"The other rules that apply."`
	// Text is the action's text as it may cross, once any question is answered. After a denial it is empty.
	Text string `json:"-"`
	// Asked are the parts of the text that a person is asked about.
	Asked []string `json:"-"`
}

// Asks reports whether a rule of a layer asks a person.
func (v Verdict) Asks(layer Origin) bool {
	return slices.ContainsFunc(append([]Ruling{v.Ruling}, v.Others...), func(r Ruling) bool { return r.Effect == Ask && r.Layer == layer })
}

// The names of the rules that nobody writes.
const (
	SecretsRule      = "(secrets)"
	ConfidentialRule = "(confidential)"
	KeysRule         = "(keys)"
	UnreadableRule   = "(unreadable policy)"
)

// Policy is the layers in force, the widest first.
type Policy []*Compiled

// Empty reports whether only the defaults hold.
func (p Policy) Empty() bool {
	return !slices.ContainsFunc(p, func(c *Compiled) bool { return len(c.rules)+len(c.Mistakes) > 0 || c.confides() })
}

// Judge gives the verdict on an action.
func (p Policy) Judge(f Facts) Verdict {
	var rulings []Ruling
	var hidden []secret.Match
	if f.Checkpoint == Egress || f.Checkpoint == Save {
		if hidden = secret.Find(f.Text); len(hidden) > 0 {
			rulings = append(rulings, Ruling{Effect: Redact, Rule: SecretsRule, Layer: Default, Reason: "secrets are taken out before anything is saved or sent"})
		}
	}
	var asked []string
	add := func(r Ruling, parts []secret.Match) {
		if r.Effect != "" {
			rulings = append(rulings, r)
		}
		for _, part := range parts {
			if r.Effect == Redact {
				hidden = append(hidden, part)
			} else {
				asked = append(asked, f.Text[part.Start:part.End])
			}
		}
	}
	for _, layer := range p {
		add(layer.unreadable(f), nil)
		add(layer.keepIn(f))
		for _, r := range layer.rules {
			add(r.judge(f))
		}
		add(layer.doubt(f), nil)
	}
	if len(rulings) == 0 {
		return Verdict{Ruling: Ruling{Effect: Allow, Layer: Default, Reason: "no rule applies"}, Text: f.Text}
	}
	slices.SortStableFunc(rulings, func(a, b Ruling) int { return b.Effect.Compare(a.Effect) })
	v := Verdict{Ruling: rulings[0], Others: rulings[1:]}
	if v.Effect != Deny {
		v.Text, v.Asked = secret.Cover(f.Text, hidden), asked
	}
	return v
}

// doubt asks about a command that would be held up if it read what it may read.
func (c *Compiled) doubt(f Facts) Ruling {
	if len(f.MayRead) == 0 {
		return Ruling{}
	}
	f.Reads = f.MayRead
	ruling, _ := c.keepIn(f)
	for _, r := range c.rules {
		if ruling.Effect == "" && len(r.match.reads) > 0 {
			ruling, _ = r.judge(f)
		}
	}
	return ruling.inDoubt()
}

// inDoubt is the ruling on a command that a rule may or may not cover.
func (r Ruling) inDoubt() Ruling {
	if r.Effect != "" {
		r.Effect, r.Reason = Ask, "the command cannot be seen through, so write it out plainly; as it stands, this may apply: "+r.Reason
	}
	return r
}

func (c *Compiled) unreadable(f Facts) Ruling {
	if len(c.Mistakes) == 0 || f.Checkpoint != Egress {
		return Ruling{}
	}
	first := c.Mistakes[0]
	return Ruling{Effect: Deny, Rule: UnreadableRule, Layer: c.Origin, At: first.Place,
		Reason: fmt.Sprintf("nothing is sent until %s is mended (`abumi policy check` says how): %s", first.Place, strings.TrimSpace(first.Message))}
}

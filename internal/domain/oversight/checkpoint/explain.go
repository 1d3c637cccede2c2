package checkpoint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/policy"
	"abumi/internal/core/team"
	"abumi/internal/domain/oversight/settings"
	"abumi/internal/domain/project"
)

// Inquiry is an action to explain.
type Inquiry struct {
	Checkpoint policy.Checkpoint `json:"checkpoint,omitempty" enum:"input,tool,egress,output,save" jsonschema:"By default, egress with an endpoint, tool with a tool, command or path, and save with text alone."`
	Agent      string            `json:"agent,omitempty" jsonschema:"A client such as claude, or an agent of the team."`
	Team       string            `json:"team,omitempty" jsonschema:"The team whose agent it is, so that the agent's own layer counts."`
	Tool       string            `json:"tool,omitempty"`
	Command    string            `json:"command,omitempty" jsonschema:"A shell command line. It is not run."`
	Dir        string            `json:"dir,omitempty" jsonschema:"Where the command runs and paths start, from the project's root."`
	Reads      []string          `json:"reads,omitempty"`
	Writes     []string          `json:"writes,omitempty"`
	Endpoint   string            `json:"endpoint,omitempty" jsonschema:"A name in the user's settings, model, embeddings, or an address."`
	Text       string            `json:"text,omitempty"`
}

// Explanation is the verdict on an action, and who checks what.
type Explanation struct {
	Checkpoint policy.Checkpoint `json:"checkpoint,omitempty"`
	Verdict    *policy.Verdict   `json:"verdict,omitempty"`
	Text       string            `json:"text,omitempty" jsonschema:"The text as it would cross, if that differs."`
	Reaches    string            `json:"reaches,omitempty" enum:"local,external" jsonschema:"Where the endpoint is, or the agent's model."`
	Layers     []LayerState      `json:"layers"`
	Checks     []Duty            `json:"checks"`
}

// LayerState sums up one layer.
type LayerState struct {
	Layer        policy.Origin  `json:"layer"`
	Rules        int            `json:"rules"`
	Confidential bool           `json:"confidential" jsonschema:"It marks something as confidential."`
	Mistakes     []diag.Mistake `json:"mistakes,omitempty"`
}

// Explain judges an action without taking it. With none, it gives the layers and all the checks.
func Explain(p *project.Project, in Inquiry) (Explanation, error) {
	action, err := in.action()
	if err != nil {
		return Explanation{}, err
	}
	post, err := in.post(p)
	if err != nil {
		return Explanation{}, err
	}
	x := Explanation{Checkpoint: action.Checkpoint, Checks: duties(action.Checkpoint)}
	for _, layer := range post.Policy() {
		x.Layers = append(x.Layers, LayerState{layer.Origin, layer.Rules(), policy.Policy{layer}.Confides(), layer.Mistakes})
	}
	if action.Checkpoint == "" {
		return x, nil
	}
	verdict := post.Judge(action)
	if x.Verdict = &verdict; in.Text != "" && verdict.Text != in.Text {
		x.Text = verdict.Text
	}
	if action.Checkpoint == policy.Egress || action.Checkpoint == policy.Tool || action.Checkpoint == policy.Output {
		if x.Reaches = "external"; post.reachesLocal(action) {
			x.Reaches = "local"
		}
	}
	return x, nil
}

func (in Inquiry) action() (policy.Action, error) {
	a := policy.Action{Checkpoint: in.Checkpoint, Tool: in.Tool, Command: in.Command, Dir: in.Dir, Reads: in.Reads, Writes: in.Writes, Endpoint: in.Endpoint, Text: in.Text}
	switch choices := a.Checkpoint.Choices(); {
	case a.Checkpoint != "" && !slices.Contains(choices, string(a.Checkpoint)):
		return a, fault.Invalid.Errorf("there is no checkpoint %q: %s", a.Checkpoint, diag.Suggest(string(a.Checkpoint), choices))
	case a.Checkpoint != "":
	case a.Endpoint != "":
		a.Checkpoint = policy.Egress
	case a.Tool+a.Command != "" || len(a.Reads)+len(a.Writes) > 0:
		a.Checkpoint = policy.Tool
	case a.Text != "":
		a.Checkpoint = policy.Save
	}
	if strings.Contains(a.Endpoint, "://") {
		a.Endpoint, a.Address = "", a.Endpoint
	} else if a.Checkpoint == policy.Egress {
		a.Endpoint = cmp.Or(a.Endpoint, settings.Model)
	}
	return a, nil
}

func (in Inquiry) post(p *project.Project) (*Post, error) {
	if in.Team == "" {
		return For(p, cmp.Or(in.Agent, AnyAgent), nil), nil
	}
	source, err := team.Find(p.Tree, in.Team)
	if err != nil {
		return nil, err
	}
	t, err := team.Parse(source)
	if err != nil {
		return nil, err
	}
	agent := t.Agent(in.Agent)
	if agent == nil {
		return nil, fault.NotFound.Errorf("the team %s has no agent %q: name one that `abumi team explain %[1]s` lists", t.Name, in.Agent)
	}
	return ForMember(p, agent), nil
}

// Markdown words the explanation.
func (x Explanation) Markdown() string {
	var page text.Page
	if v := x.Verdict; v != nil {
		page.Paragraph(fmt.Sprintf("%s at the %s checkpoint: %s", v.Effect, x.Checkpoint, placed(v.Ruling)))
		var others []string
		for _, r := range v.Others {
			others = append(others, string(r.Effect)+": "+placed(r))
		}
		page.List("Also applies", others)
	}
	switch {
	case x.Checkpoint == policy.Egress:
		page.Paragraph("The endpoint counts as " + x.Reaches + ".")
	case x.Reaches != "":
		page.Paragraph("The agent's model counts as " + x.Reaches + ".")
	}
	if x.Text != "" {
		page.Paragraph("The text crosses as " + text.Quote(x.Text))
	}
	page.List("Layers", text.Strings(x.Layers))
	rows := [][]string{{"Checkpoint", "Check", "Owner"}}
	for _, d := range x.Checks {
		rows = append(rows, []string{string(d.Checkpoint), d.Check, d.Owner})
	}
	page.Table("Who checks what", rows)
	return page.String()
}

func placed(r policy.Ruling) string {
	if r.At.File == "" {
		return r.String()
	}
	return fmt.Sprintf("%s [%s]", r, r.At)
}

// String sums the layer up in a line.
func (l LayerState) String() string {
	s := string(l.Layer) + ": " + text.Count(l.Rules, "rule")
	if l.Confidential {
		s += ", and confidential content"
	}
	if len(l.Mistakes) > 0 {
		s += "; " + text.Count(len(l.Mistakes), "mistake") + ", so it denies egress (see `abumi policy check`)"
	}
	return s
}

package policy_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"abumi/internal/base/diag"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/model"
	"abumi/internal/core/policy"
)

func compile(origin policy.Origin, content string) *policy.Compiled {
	var layer policy.Layer
	var mistakes diag.List
	yamlfile.Decode(policy.File, []byte(content), &layer, &mistakes)
	return policy.Compile(origin, layer, mistakes, func() *model.Model { return nil })
}

type dice struct{ *rand.Rand }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d dice) match() string {
	return "{" + d.pick("agent: a", "tool: t*", "command: git push", "command: '*'", "read: x/**", "write: '*.go'", "endpoint: local", "endpoint: external", "text: apple") +
		d.pick("", "", ", at: [tool, egress]", ", at: save", ", text: 'pear|plum'") + "}"
}

// layer also makes some that have mistakes.
func (d dice) layer(origin policy.Origin) *policy.Compiled {
	content := d.pick("", "", "confidential: {paths: x}\n") + "rules:\n"
	for i := range d.IntN(4) {
		content += fmt.Sprintf("  r%d:\n    %s: %s\n    %s\n", i, d.pick("deny", "ask", "redact"), d.match(), d.pick("", "unless: "+d.match()))
	}
	return compile(origin, content)
}

func (d dice) facts() policy.Facts {
	words := strings.Fields(d.pick("git push", "git status", "ls", policy.Unknown))
	return policy.Facts{
		Action: policy.Action{
			Checkpoint: policy.Checkpoint(d.pick(policy.Input.Choices()...)), Tool: d.pick("t1", "u"), Text: d.pick("apple", "pear apple", "plum fig"),
			Reads: strings.Fields(d.pick("", "x/a", "y x/b")), Writes: strings.Fields(d.pick("", "a.go", "a.md")),
		},
		Agent: d.pick("", "a", "b"), Local: d.IntN(2) == 0, Calls: []policy.Call{{Program: words[0], Args: words[1:]}},
	}
}

func TestANarrowerLayerCanOnlyTighten(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(1, 2))}
	tightened := map[policy.Effect]int{}
	for range 1000 {
		all := policy.Policy{d.layer(policy.User), d.layer(policy.Project), d.layer(policy.Agent)}
		for range 20 {
			f, n := d.facts(), d.IntN(len(all))
			wide, narrow := all[:n].Judge(f), all[:n+1].Judge(f)
			switch narrow.Effect.Compare(wide.Effect) {
			case -1:
				t.Fatalf("%+v is %s, and %s under another layer", f, wide.Effect, narrow.Effect)
			case 1:
				tightened[narrow.Effect]++
			default:
				if narrow.Ruling != wide.Ruling {
					t.Fatalf("%s decides, where the wider %s says as much", narrow.Ruling, wide.Ruling)
				}
			}
			for word := range strings.FieldsSeq(f.Text) {
				if strings.Contains(narrow.Text, word) && !strings.Contains(wide.Text, word) {
					t.Fatalf("%q crosses as %q, and as %q under another layer", f.Text, wide.Text, narrow.Text)
				}
			}
		}
	}
	if len(tightened) != 3 {
		t.Errorf("the layers tightened only to %v", tightened)
	}
}

func TestOnlyOwnSettingsNameAnEndpoint(t *testing.T) {
	const content = "rules: {a: {deny: {endpoint: external}, unless: {endpoint: office}}}"
	for _, origin := range []policy.Origin{policy.Project, policy.Agent} {
		if len(compile(origin, content).Mistakes) != 1 {
			t.Errorf("the %s names an endpoint", origin)
		}
	}
	user := policy.Policy{compile(policy.User, content)}
	for endpoint, want := range map[string]policy.Effect{"models:office": policy.Allow, "models:other": policy.Deny} {
		if got := user.Judge(policy.Facts{Action: policy.Action{Checkpoint: policy.Egress, Endpoint: endpoint}}); got.Effect != want {
			t.Errorf("%s is %s, want %s", endpoint, got.Effect, want)
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add("confidential: {paths: [a/**, '*.pem']}\nrules:\n  a: {deny: {command: git push -f|--force, read: ~/x}, unless: {text: a}}", "git", "-C a push -f")
	f.Fuzz(func(t *testing.T, content, program, args string) {
		facts := policy.Facts{Action: policy.Action{Checkpoint: policy.Tool, Reads: []string{args}, Text: args}, Calls: []policy.Call{{Program: program, Args: strings.Split(args, " ")}}}
		if v := (policy.Policy{compile(policy.Project, content)}).Judge(facts); v.Effect != policy.Deny && v.Text != args {
			t.Errorf("a tool's text %q became %q", args, v.Text)
		}
	})
}

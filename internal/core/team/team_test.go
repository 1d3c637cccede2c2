package team_test

import (
	"slices"
	"strings"
	"testing"

	"abumi/internal/base/fault"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/team"
	"abumi/internal/core/tree"
)

const members = `agents:
  lead: {role: producer, purpose: Answers for the whole.}
  writer: {role: specialist, purpose: Writes.}
  checker: {role: inspector, purpose: Finds gaps.}
`

const oneStep = "steps:\n  - {id: draft, agent: writer, task: Write.}\n"

func parse(content string) (*team.Team, error) {
	return team.Parse(team.Source{Name: "notes", File: "notes.yaml", Content: content})
}

func mustParse(t *testing.T, content string) *team.Team {
	t.Helper()
	parsed, err := parse(content)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestBuiltInTeamsParse(t *testing.T) {
	for _, name := range []string{"feature", "document", "debate"} {
		source, err := team.Find(tree.Memory(nil), name)
		if err == nil {
			_, err = team.Parse(source)
		}
		if err != nil {
			t.Error(err)
		}
	}
}

func TestAProjectsTeamHidesABuiltInOneHoweverItIsSaved(t *testing.T) {
	files := tree.Memory(map[string]string{team.Folder + "/Feature.YML": "\ufeff" + strings.ReplaceAll(members+oneStep, "\n", "\r\n")})
	source, err := team.Find(files, "feature")
	if err != nil || source.Content != members+oneStep {
		t.Fatalf("found %q, %v", source.Content, err)
	}
	if _, err := team.Find(files, "debat"); fault.KindOf(err) != fault.NotFound || !strings.Contains(err.Error(), `"debate"`) {
		t.Errorf("a slip gives %v", err)
	}
}

func TestDefaults(t *testing.T) {
	parsed := mustParse(t, members+`phases: {one: [], two: []}
steps:
  - {id: late, agent: Writer, task: C., needs: [early], phase: two, gate: {check: Good, judge: It is good.}}
  - {id: after, agent: writer, task: D.}
  - {id: early, agent: writer, task: A., needs: []}
`)
	var got []string
	for _, s := range parsed.Steps {
		got = append(got, s.ID+"/"+s.Agent.Text+"/"+s.Phase.Text+"/"+strings.Join(yamlfile.Texts(s.Needs), "+"))
	}
	if want := []string{"early/writer/one/", "late/writer/two/early", "after/writer/two/late"}; !slices.Equal(got, want) {
		t.Errorf("steps are %q, want %q", got, want)
	}
	if c := parsed.Steps[1].Gate[0]; c.By.Text != "checker" || c.Severity != team.Block || c.OnFailure != team.Fix {
		t.Errorf("the check is %+v", c)
	}
	if l := parsed.Limits; min(l.Tokens, l.Minutes, l.ToolCalls) <= 0 {
		t.Errorf("the limits are %+v", l)
	}
	if tools := yamlfile.Texts(parsed.Inspector().Tools); slices.Contains(tools, team.WriteFile) || !slices.Contains(tools, team.AskPerson) {
		t.Errorf("the inspector has %q", tools)
	}
}

func TestMistakes(t *testing.T) {
	step := func(more string) string {
		return members + "steps:\n  - {id: a, agent: writer, task: T., " + more + "}\n"
	}
	for content, want := range map[string]string{
		"":                             `no producer`,
		members:                        `has no "steps"`,
		step("review: writer"):         "notes.yaml:6:46: writer would review its own work",
		step("review: checkr"):         `did you mean "checker"`,
		step("needs: [a]"):             "goes round in a circle",
		step("phase: one"):             `no phase is called "one"`,
		step("gate: {check: C}"):       "nothing says how to check",
		step("debate: [writer, lead]"): "a third moderates",
		step("gate: {check: C, run: make, person: true}"):                                                   "more than one",
		step("gate: {check: C, run: make, expect: '('}"):                                                    "not a regular expression",
		members + oneStep + "limits: {tokens: -1}":                                                          "below zero",
		members + oneStep + "limits: {minutes: 999999999}":                                                  "too large",
		step("needs: [" + strings.Repeat("b, ", 201) + "]"):                                                 "more than 200",
		members + oneStep + "escalation: off":                                                               `unknown key "escalation"`,
		members + oneStep + "context: {goal: Mine.}":                                                        "built-in piece",
		members + oneStep + "tools: {recall: {forbidden: steering}}":                                        "cannot be forbidden",
		members + oneStep + "tools: {recall: {required: goal, forbidden: goal}}":                            "which its tool recall forbids",
		members + "  boss: {role: producer, purpose: P.}\n" + oneStep:                                       "a second producer",
		members + "  x: {role: specialist, purpose: P., model: 'http://h'}\n" + oneStep:                     "may not name",
		step("phase: two") + "  - {id: b, agent: writer, task: T., phase: one}\nphases: {one: [], two: []}": "goes back",
	} {
		if _, err := parse(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v, want %q", content, err, want)
		}
	}
}

func TestAnAgentReadsWhatItAndItsToolsList(t *testing.T) {
	parsed := mustParse(t, members+`  scout:
    role: specialist
    purpose: Searches the web.
    tools: [search_web]
    context: {project: [], task: [goal], live: []}
context:
  prices: Ten a seat.
  brand: {files: docs/brand.md}
  status: {layer: task, files: STATUS.md}
tools:
  search_web: {server: web, required: brand, live: status, forbidden: prices}
`+oneStep)
	list := func(pieces []team.Piece) (s string) {
		for _, piece := range pieces {
			s += " " + piece.Name + ":" + string(piece.Layer)
		}
		return s
	}
	scout := parsed.Agent("scout")
	if got := list(parsed.Reads(scout)); got != " brand:project goal:task status:live steering:live feedback:live" {
		t.Errorf("the scout reads%s", got)
	}
	if got := list(parsed.Forbidden(scout)); got != " prices:project" {
		t.Errorf("the scout may not read%s", got)
	}
	if got := list(parsed.Reads(parsed.Agent("writer"))); got != list(parsed.Pieces()) {
		t.Errorf("the writer reads%s", got)
	}
	if err := parsed.CheckTools([]string{"recall", "impact_of"}); err == nil || !strings.Contains(err.Error(), "run_conformance_check") || strings.Contains(err.Error(), "search_web") {
		t.Errorf("unknown tools: %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, source := range team.BuiltIn() {
		f.Add(source.Content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		parsed, err := parse(content)
		if err != nil {
			return
		}
		for _, s := range parsed.Steps {
			if a := parsed.Agent(s.Agent.Text); a == nil || len(parsed.Reads(a)) == 0 {
				t.Errorf("step %s has no agent that hears steering", s.ID)
			}
		}
	})
}

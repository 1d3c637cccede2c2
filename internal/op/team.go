package op

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"abumi/internal/core/team"
	"abumi/internal/domain/teamwork/teams"
)

func teamOperations() []Operation {
	return []Operation{
		GetPhaseState.Operation(), SetPhaseState.Operation(), GetContextForPhase.Operation(),
		ListTeams.Operation(), CheckTeam().Operation(), ExplainTeam().Operation(), TrustTeam.Operation(),
	}
}

// ListTeams shows the teams that can be run.
var ListTeams = Define(Spec{
	Name: "list_teams", Scope: Read, Profile: Full,
	Summary: "List the project's agent teams and the built-in ones.",
}, func(_ context.Context, call *Call, _ struct{}) (teams.Listing, error) {
	return teams.List(call.Project)
})

// CheckTeamInput says which team to check.
type CheckTeamInput struct {
	Team string `json:"team,omitempty" jsonschema:"By default, each of the project's own."`
}

// CheckTeam holds a team against the design checklist. It is a function since it reads the catalogue that it is in.
func CheckTeam() Typed[CheckTeamInput, teams.Reviews] {
	return Define(Spec{
		Name: "check_team", Scope: Read, Profile: Full,
		Summary: "Check a team file for mistakes, and hold its design against the checklist.",
	}, func(_ context.Context, call *Call, in CheckTeamInput) (teams.Reviews, error) {
		var names []string
		for _, o := range Offered(Full) {
			names = append(names, o.Name)
		}
		return teams.Check(call.Project, in.Team, names)
	})
}

// TeamInput names a team.
type TeamInput struct {
	Team string `json:"team"`
}

// ExplainTeam gives a team's matrix. It is a function as [CheckTeam] is.
func ExplainTeam() Typed[TeamInput, teams.Explanation] {
	return Define(Spec{
		Name: "explain_team", Scope: Read, Profile: Full,
		Summary: "Show which context reaches each agent and tool of a team, with each tool's contract.",
	}, func(_ context.Context, call *Call, in TeamInput) (teams.Explanation, error) {
		t, err := teams.Open(call.Project, in.Team)
		if err != nil {
			return teams.Explanation{}, err
		}
		contracts := map[string]team.Tool{}
		for _, o := range Offered(Full) {
			contracts[o.Name] = team.Tool{Input: fieldsOf(o.Input()), Output: fieldsOf(o.Output()), Errors: []string{"bad arguments", "not found", "refused by policy"}}
		}
		return teams.Explain(t, contracts), nil
	})
}

func fieldsOf(s *jsonschema.Schema) string {
	return strings.Join(slices.DeleteFunc(slices.Sorted(maps.Keys(s.Properties)), func(name string) bool { return name == projectKey }), ", ")
}

// TrustInput names a team file at one content.
type TrustInput struct {
	Team   string `json:"team"`
	Digest string `json:"digest,omitempty" jsonschema:"Of the content that you have read, as list_teams gives it."`
	Revoke bool   `json:"revoke,omitempty"`
}

// TrustTeam lets a server run a team file's commands.
var TrustTeam = Define(Spec{
	Name: "trust_team", Scope: Admin, Reach: Shared,
	Summary: "Let the server run a team file, and so its commands, for as long as its content stays the same.",
}, func(ctx context.Context, call *Call, in TrustInput) (teams.Trusted, error) {
	return teams.Trust(ctx, call.Project, in.Team, in.Digest, call.Author(ctx), in.Revoke)
})

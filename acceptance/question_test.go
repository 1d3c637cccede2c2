package acceptance

import (
	"regexp"
	"testing"
)

func TestAQuestionOfPolicyIsAnsweredOnTheServer(t *testing.T) {
	o := newOffice(t)
	ann, lead := o.loggedIn("ann"), o.laptop()
	lead.env = []string{"ABUMI_API_URL=" + o.url, "ABUMI_API_KEY=" + o.key("lead", "review")}
	ann.Write("-- .abumi/policy.yaml --\nrules: {releases: {ask: {command: npm publish}}}\n")
	attempt := func(command string) string {
		return ann.run(`{"session_id": "talk", "turn_id": "t", "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "`+command+`"}}`, "hook", "codex")
	}

	id := regexp.MustCompile(`q_\w+`).FindString(attempt("npm publish"))
	ann.says(attempt("npm publish"), refusal, "runs answer "+id)
	lead.says(lead.run("", "runs", "questions"), id, "npm publish")
	if out, err := ann.try("", "runs", "answer", id, "allow"); err == nil {
		t.Errorf("a key that may only write answers: %s", out)
	}
	lead.run("", "runs", "answer", id, "allow")
	ann.says(attempt("npm publish"), "!"+refusal)
	ann.says(attempt("npm publish --tag next"), refusal, "!"+id)
}

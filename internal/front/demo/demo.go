// Package demo plays the whole loop on a scratch repository. Its agents and their
// model are scripts; the MCP server, the hook and the commands that they use are real processes.
package demo

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
)

type object = map[string]any

func asJSON(o object) string {
	data, _ := json.Marshal(o) // the demo's own strings, numbers and lists
	return string(data)
}

const (
	limitFile  = "api/handlers/limit.go"
	limitQuery = `package handlers

import "database/sql"

func allowed(db *sql.DB, customer string) bool { return db.QueryRow("SELECT quota FROM plans") != nil }
`
	limitMended = `package handlers

import "example.com/shop/quota"

func allowed(customer string) bool { return quota.Take(customer) }
`
	quotaPackage = `// Package quota counts requests by plan.
package quota

// Take uses up one request, if any is left.
func Take(customer string) bool { return true }
`
)

// Play runs the demo with the given abumi executable, and tells it to out. It
// fails if a step does not go as told. It touches nothing outside its scratch folder.
func Play(ctx context.Context, executable string, out io.Writer) error {
	s, err := newStage(ctx, executable, out)
	if err != nil {
		return err
	}
	defer s.strike()
	s.story(ctx)
	s.scene("To see it in the console: abumi demo --open")
	s.scene("To do this on your own repository: abumi init --setup")
	return cmp.Or(ctx.Err(), s.err) // an interrupt also ends the processes, whose errors then say nothing
}

// story plays the loop, and returns the agent that is still at work with the id of its session.
func (s *stage) story(ctx context.Context) (*agent, any) {
	first, second := s.agent(ctx, "claude-code/limits"), s.agent(ctx, "codex/api-v2")

	s.scene("A person leaves a note on the gateway.")
	s.person(ctx, "remember", "--kind", "pitfall", "--element", "ApiGateway", "The load balancer hides the client's address: read X-Forwarded-For.")

	s.scene("An agent is asked for rate limiting. It declares its work, and is briefed.")
	started := first.call(ctx, "start_work_session", object{"task": "Add rate limiting to the public API handlers", "agentName": first.name}, "gate", "warn")

	s.scene("A second agent wants the gateway to itself, and meets the first.")
	rewrite := object{"task": "Move the gateway to API v2", "agentName": second.name, "elements": []string{"ApiGateway"}, "exclusive": true}
	second.call(ctx, "start_work_session", rewrite, "gate", "deny")

	s.scene("The first agent reaches for the database. The guard stops the write.")
	first.write(ctx, limitFile, limitQuery, true)

	s.scene("It takes another way, and these writes land.")
	first.write(ctx, "quota/quota.go", quotaPackage, false)
	first.write(ctx, limitFile, limitMended, false)

	s.scene("It finishes. What it learned becomes memory, and what it changed becomes a draft.")
	finished := first.call(ctx, "finish_work_session", object{
		"sessionId": started["sessionId"], "summary": "Added rate limiting to the handlers, with a new quota package.",
		"decisions": []string{"Count requests for each customer, since many share one address."}, "createChangeRequest": true,
	}, "status", "finished")

	s.scene("Only a person makes it binding.")
	draft, _ := finished["changeRequest"].(object)
	id, _ := draft["id"].(string)
	s.person(ctx, "change", "show", id)
	s.person(ctx, "change", "approve", id)
	s.person(ctx, "check")

	s.scene("The second agent tries again. The gateway is free, and it starts from what the first one learned.")
	return second, second.call(ctx, "start_work_session", rewrite, "gate", "warn")["sessionId"]
}

package agent

import (
	"context"
	"path/filepath"

	"abumi/internal/adapter/acp"
	"abumi/internal/adapter/client"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/policy"
	"abumi/internal/core/team"
)

// toolOf names a coding agent's own tool as a team file and policy know it.
func toolOf(call acp.Call) string {
	switch call.Kind {
	case acp.Read:
		return team.ReadFile
	case acp.Search:
		return team.Search
	case acp.Edit, acp.Move:
		return team.WriteFile
	case acp.Delete:
		return team.DeleteFile
	case acp.Execute:
		return team.RunCommand
	default:
		return string(acp.Other)
	}
}

// decide answers a request for permission.
func (c *shift) decide(ctx context.Context, request acp.Request, cancelled bool) error {
	allowed := false
	defer func() { request.Answer(allowed) }()
	if cancelled {
		return nil
	}
	if request.Lent(c.lent) { // it is checked and counted when it arrives
		allowed = true
		return nil
	}
	// What an earlier call wrote is judged before a later one builds on it.
	if err := c.catchUp(ctx, false); err != nil || c.urgent || c.stopping || !c.count(request.Call) {
		return err
	}
	err := c.weigh(ctx, request.Call)
	if allowed = err == nil; isRefusal(err) && !isWaiting(err) {
		return c.refuse(ctx, "Your call "+text.Quote(text.Clip(request.Title, 200))+" was refused: "+err.Error())
	}
	return err
}

// weigh puts a call to the agent's list of tools, to policy and to the guard.
func (c *shift) weigh(ctx context.Context, call acp.Call) (err error) {
	action := policy.Action{Tool: toolOf(call)}
	if action.Tool == team.WriteFile && !c.has(team.WriteFile) {
		action.Tool = team.EditFile
	}
	if call.Kind != acp.Think && !c.has(action.Tool) {
		return fault.Denied.Errorf("this team gives you no such tool")
	}
	var writes []client.Write
	switch call.Kind {
	case acp.Read, acp.Search:
		action.Reads, err = c.resolveAll(call.Paths())
	case acp.Edit, acp.Move, acp.Delete:
		if c.ReadOnly {
			return fault.Denied.Errorf("you may change no file in this turn")
		}
		action.Writes, err = c.resolveAll(call.Paths())
		for _, w := range call.Writes() {
			writes = append(writes, w.In(c.Project.Root))
		}
	case acp.Execute:
		var dir string
		action.Command, dir = call.Command()
		dir, err = c.resolve(dir, true)
		action.Dir = filepath.Join(c.Project.Root, dir)
	}
	if err == nil {
		err = c.permit(ctx, action, writes...)
	}
	if err == nil {
		c.permitted = append(c.permitted, action.Writes...)
	}
	return err
}

func (c *shift) resolveAll(paths []string) (files []string, err error) {
	files = make([]string, len(paths))
	for i := 0; i < len(paths) && err == nil; i++ {
		files[i], err = c.resolve(paths[i], true)
	}
	return files, err
}

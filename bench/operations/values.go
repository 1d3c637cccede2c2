package operations

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/domain/harness/alert"
	"abumi/internal/domain/loop/session"
	"abumi/internal/domain/project"
	"abumi/internal/op"
)

// value returns a variable of the samples, which it makes on first use. [workshop.choose] sets the others.
func (c *call) value(ctx context.Context, name string) string {
	if _, known := c.values[name]; !known {
		c.values[name] = c.make(ctx, name)
	}
	return c.values[name]
}

func (c *call) make(ctx context.Context, name string) string {
	switch name {
	case "task":
		return c.note(c.number).Opening()
	case "text":
		return c.text(c.number)
	case "now":
		return time.Now().Format(time.RFC3339)
	case "hex":
		return fmt.Sprintf("%016x", c.number)
	case "fact": // one that has no doubt, and that no other call has had
		c.facts++
		return fmt.Sprint("Fact ", 100+c.facts*2+1)
	case "newContent":
		return c.content + "\nimport " + c.folder(0) + ".util\n"
	case "newFile":
		return filepath.Join(c.beside("scratch"), fmt.Sprint(c.number))
	case "newAlert":
		return alert.NewID()
	case "newPiece":
		return store.NewID("tp_")
	case "newMemoryID":
		return store.NewID("m_")
	case "newSession":
		return c.newSession(ctx)
	case "newChange":
		change := object{"op": "add_element", "element": c.folder(c.number%c.copies) + ".part$hex", "description": "$task"}
		return c.ask(ctx, "propose_change", object{"reason": "$text", "operations": []object{change}}, "changeRequest", "id")
	case "newRun":
		return c.ask(ctx, "start_run", object{"team": "feature", "task": "$task"}, "id")
	case "newQuestion":
		return c.ask(ctx, "relay_policy_question", object{"key": "$hex", "asker": "agent", "title": "$task", "context": "$text"}, "id")
	case "newKey":
		return c.ask(ctx, "create_key", object{"scope": "read"}, "id")
	case "lastRun":
		return c.ask(ctx, "list_runs", nil, "runs", 0, "id")
	case "lastSession":
		return c.lastSession(ctx)
	case "teamDigest":
		return c.ask(ctx, "list_teams", nil, "teams", 0, "digest")
	case "hostedProject":
		return c.ask(ctx, "add_project", object{"source": "$root", "branch": "hosted"}, "id")
	case "nextPhase": // there is no way back but this
		db, err := c.project.Store(ctx)
		if err == nil {
			_, err = db.Exec(ctx, `DELETE FROM phases WHERE run = ''`)
		}
		c.err = errors.Join(c.err, err)
		return "build"
	}
	c.err = fmt.Errorf("there is no variable $%s", name)
	return ""
}

// ask runs an operation, and returns the string that is at a path of keys and indexes in its result.
func (c *call) ask(ctx context.Context, operation string, in object, path ...any) string {
	value := c.invoke(ctx, operation, in)
	for _, key := range path {
		if list, ok := value.([]any); ok && len(list) > 0 {
			value = list[key.(int)]
		} else if fields, ok := value.(object); ok {
			value = fields[key.(string)]
		}
	}
	found, ok := value.(string)
	if !ok && c.err == nil {
		c.err = fmt.Errorf("%s gave no %v", operation, path)
	}
	return found
}

// newSession gives a session to the one who will use it, since a server keeps owners apart.
func (c *call) newSession(ctx context.Context) string {
	p := c.project.View()
	if c.via == viaHTTP {
		p.Guest = &project.Guest{Owner: keyOwner}
	}
	started, err := op.StartWorkSession.Run(ctx, &op.Call{Project: p, Caller: op.Caller{Name: "newcomer"}}, c.intent(c.number))
	c.err = errors.Join(c.err, err)
	return started.SessionID
}

func (c *call) lastSession(ctx context.Context) string {
	live, err := session.Live(ctx, c.project)
	c.err = errors.Join(c.err, err)
	var last session.Session
	for _, s := range live {
		if s.StartedAt.After(last.StartedAt) {
			last = s
		}
	}
	return last.ID
}

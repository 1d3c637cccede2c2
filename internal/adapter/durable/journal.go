package durable

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/dbos-inc/dbos-transact-golang/dbos"

	"abumi/internal/base/fault"
)

// Journal is the results of one piece of work, in order. It is for one goroutine.
type Journal struct {
	engine   *Engine
	workflow dbos.Context
	past     []entry // still to be replayed
	at       int
}

type entry struct {
	At     int        `json:"at"` // it takes the place of any entries from here on
	Name   string     `json:"name"`
	Result []byte     `json:"result,omitempty"`
	Error  string     `json:"error,omitempty"`
	Kind   fault.Kind `json:"kind,omitempty"`
}

// Do returns what do returned in an earlier attempt, or else runs it and keeps the result.
// An error that ended an attempt is not replayed. If the name is not the one that was
// recorded, as after a change to the executable, the work goes on afresh from here.
func (j *Journal) Do(ctx context.Context, name string, do func(context.Context) ([]byte, error)) ([]byte, error) {
	if len(j.past) > 0 && j.past[0].Name == name {
		e := j.past[0]
		j.past, j.at = j.past[1:], j.at+1
		if e.Kind != "" {
			return nil, e.Kind.Errorf("%s", e.Error)
		}
		return e.Result, nil
	}
	j.past = nil
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	var (
		result  []byte
		outcome error
	)
	_, err := dbos.RunAsStep(j.workflow, func(context.Context) ([]byte, error) {
		e := entry{At: j.at, Name: name}
		if result, outcome = do(ctx); outcome == nil {
			e.Result = result
		} else {
			e.Error, e.Kind = outcome.Error(), fault.KindOf(outcome)
		}
		return j.engine.sealer.Seal(e)
	}, dbos.WithStepName("entry"))
	if err != nil {
		return nil, failed(err)
	}
	j.at++
	return result, outcome
}

// history returns the journal of the last attempt under a key, and the number of attempts.
func (e *Engine) history(key string) (past []entry, attempts int, err error) {
	ids, err := e.attempts(key)
	if len(ids) == 0 {
		return nil, 0, err
	}
	last := ids[len(ids)-1]
	found, err := dbos.ListWorkflows(e.dbos, dbos.WithFilterWorkflowIDPrefix(last), dbos.WithFilterLoadOutput(false))
	if len(found) == 0 {
		return nil, len(ids), err
	}
	if err := e.unseal(found[0].Input, &past); err != nil {
		return nil, 0, err
	}
	steps, err := dbos.GetWorkflowSteps(e.dbos, last)
	if err != nil {
		return nil, 0, err
	}
	for i := range steps {
		var next entry
		if err := e.unseal(steps[i].Output, &next); err != nil {
			return nil, 0, err
		}
		past = append(past[:min(next.At, len(past))], next)
	}
	for len(past) > 0 && past[len(past)-1].Kind != "" {
		past = past[:len(past)-1]
	}
	return slices.Clip(past), len(ids), nil
}

// unseal reads a value as DBOS lists it: the JSON of the sealed bytes.
func (e *Engine) unseal(listed, value any) error {
	text, ok := listed.(string)
	if !ok {
		return fmt.Errorf("DBOS lists a %T where text was expected", listed)
	}
	var sealed []byte
	if err := json.Unmarshal([]byte(text), &sealed); err != nil {
		return err
	}
	return e.sealer.Unseal(sealed, value)
}

package setup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"abumi/internal/adapter/client"
	"abumi/internal/base/diag"
	"abumi/internal/base/jsonfile"
)

// plan holds the edits in memory until all of them are known to work.
type plan struct {
	Site
	files    []*file
	ledger   ledger
	mistakes diag.List
	steps    []string
}

func newPlan(s Site) *plan { return &plan{Site: s, ledger: s.readLedger()} }

// left is the error of an edit that leaves the user's own work alone. It is told as a step.
type left string

func (l left) Error() string { return string(l) }

func (p *plan) add(ctx context.Context, e client.Entry) {
	f, err := p.open(ctx, p.fileOf(e))
	if err != nil {
		p.note(f, err)
		return
	}
	if e.Form == client.Member || e.Form == client.Hook {
		p.ledger.learn(f, e)
	}
	p.edit(f, func(content []byte) ([]byte, error) {
		switch e.Form {
		case client.Whole:
			return addWhole(content, e)
		case client.Table:
			return addTable(content, e)
		default:
			return addJSON(content, e)
		}
	})
}

func (p *plan) remove(ctx context.Context, e client.Entry) {
	name := p.fileOf(e)
	if content, _ := readFile(p.path(name)); !bytes.Contains(content, []byte(client.Server)) {
		return // not even a broken file is of concern
	}
	f, err := p.open(ctx, name)
	if err != nil {
		p.note(f, err)
		return
	}
	p.edit(f, func(content []byte) ([]byte, error) {
		switch {
		case content == nil:
			return nil, nil
		case e.Form == client.Whole:
			return removeWhole(content)
		case e.Form == client.Table:
			return removeTable(content, e)
		default:
			return removeJSON(content, e, p.vacancy(ctx, f, e))
		}
	})
}

func (p *plan) edit(f *file, change func([]byte) ([]byte, error)) {
	if after, err := change(f.after); err != nil {
		p.note(f, err)
	} else {
		f.after = after
	}
}

// note keeps what went wrong with a file, once however many entries meet it.
func (p *plan) note(f *file, err error) {
	if reason, ok := errors.AsType[left](err); ok {
		p.tell(f.name + " " + string(reason))
		return
	}
	at, message := diag.Place{File: f.name}, err.Error()
	if e, ok := errors.AsType[*jsonfile.SyntaxError](err); ok {
		at.Line, at.Column, message = e.Line, e.Column, e.Cause
	}
	if e, ok := errors.AsType[*toml.DecodeError](err); ok {
		at.Line, at.Column = e.Position()
	}
	if conflict, ok := errors.AsType[diag.List](diag.Unmerged(f.name, f.before)); ok {
		at, message = conflict[0].Place, conflict[0].Message
	}
	if !slices.ContainsFunc(p.mistakes, func(m diag.Mistake) bool { return m.File == at.File && m.Message == message }) {
		p.mistakes.Add(at, message, "Correct the file and run the command again. Nothing was changed.")
	}
}

func (p *plan) tell(step string) {
	if !slices.Contains(p.steps, step) {
		p.steps = append(p.steps, step)
	}
}

// carryOut writes the files. After an error the report says how far it came.
func (p *plan) carryOut(clients []client.Client) (Report, error) {
	report := Report{Clients: []string{}, Changes: []Change{}, Steps: append([]string{}, p.steps...)}
	if err := p.mistakes.Err(); err != nil {
		return report, err
	}
	for _, c := range clients {
		report.Clients = append(report.Clients, c.Name)
	}
	changed := slices.DeleteFunc(slices.Clone(p.files), func(f *file) bool { return f.action() == "" })
	if len(changed) == 0 {
		return report, nil
	}
	for _, f := range changed {
		if f.before == nil {
			p.ledger.learnFolder(f)
		}
	}
	if err := p.writeLedger(p.ledger); err != nil {
		return report, err
	}
	for _, f := range changed {
		if err := f.write(); err != nil {
			return report, fmt.Errorf("write %s: %w", f.name, err)
		}
		if f.after == nil {
			p.removeEmptyFolders(f)
		}
		report.Changes = append(report.Changes, Change{File: f.name, Action: f.action()})
	}
	return report, nil
}

package hook

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"abumi/bench/agent"
	"abumi/bench/corpus"
	"abumi/bench/measure"
)

// project is a subject that has been built, with an agent at work in it.
type project struct {
	subject
	agent.Agent
	size    string
	content string // of the file, as the corpus has it
	changes int
}

func (p *project) path() string { return filepath.Join(p.Root, p.folder, p.file) }

// prepare builds the project, and makes sure that the hook gives the answers that are to be timed.
func (p *project) prepare(ctx context.Context, store *corpus.Store, copies int) (err error) {
	if err := p.build(ctx, store, p.Agent, copies); err != nil {
		return err
	}
	content, err := os.ReadFile(p.path())
	if err != nil {
		return err
	}
	p.content = string(content)
	if p.size, err = size(p.Root); err != nil {
		return err
	}
	for i, write := range p.writes() {
		answer, err := agent.Ask(ctx, write)
		if err != nil {
			return err
		}
		if denied := answer.Hook.Denial != ""; denied != (i == 1) {
			return fmt.Errorf("%s: the hook answers %+v", write.Name, answer)
		}
	}
	live, err := p.Run(ctx, "session", "list", "--active")
	if err == nil && !strings.Contains(string(live), "holds") {
		return fmt.Errorf("the write took no lease: %s", live)
	}
	return err
}

// writes returns the hook before a write that passes, and before one that is denied.
func (p *project) writes() []measure.Case {
	write := func(name, line string) measure.Case {
		input := agent.Input{"file_path": p.path(), "content": p.content + line + "\n"}
		return p.Event(fmt.Sprintf("abumi, %s (%s)", name, p.size), "PreToolUse", "Write", input)
	}
	return []measure.Case{write("a write that passes", p.good), write("a write that is denied", p.bad)}
}

// change gives the file a content that it has not had before.
func (p *project) change() error {
	p.changes++
	return os.WriteFile(p.path(), []byte(p.content+strings.Repeat("\n", p.changes)), 0o644)
}

// shell returns the hook after a command that adds an import to a file that it does not name, the hook before it, and git status.
func (p *project) shell(ctx context.Context) []measure.Case {
	input := agent.Input{"command": "make imports"}
	before := p.Event("abumi, before", "PreToolUse", "Bash", input)
	after := p.Event("abumi, after", "PostToolUse", "Bash", input)
	after.Before = func() error {
		if err := p.change(); err != nil {
			return err
		}
		if _, err := agent.Ask(ctx, before); err != nil {
			return err
		}
		return os.WriteFile(p.path(), []byte(p.content+p.good+"\n"), 0o644)
	}
	return []measure.Case{after, before, {Name: "git status", Argv: []string{"git", "status"}, Dir: p.Root}}
}

package agent

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"abumi/internal/adapter/git"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/policy"
	"abumi/internal/core/team"
	"abumi/internal/core/tree"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/phase"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/teamwork/agent/screen"
)

// veil keeps forbidden context from an agent.
type veil struct {
	closed []string            // the files that no tool opens
	folded map[string]bool     // the same, in lower case
	partly []string            // the files of which a section is forbidden
	texts  map[string][]string // by piece

	// The team's own pieces are meant to be secret, so their words stay so when an agent copies them into
	// a file. The built-in ones speak about the work, so what the work itself says is not theirs.
	declared, builtIn *screen.Screen
	drawnFrom         string
}

// covers takes no account of letter case, as some file systems take none.
func (v *veil) covers(file string) bool { return v.folded[strings.ToLower(file)] }

func (v *veil) close(file string) {
	v.closed, v.folded[strings.ToLower(file)] = append(v.closed, file), true
}

func (v *veil) masks() bool { return !v.declared.Empty() || !v.builtIn.Empty() }

func (v *veil) mask(s string) string { return v.builtIn.Mask(v.declared.Mask(s)) }

// legible returns a file's text as it may reach the agent's model. It comes before any cut, since half
// a secret would not be known for one. A person is asked, if at all, about the request that holds it.
func (s *sitting) legible(content string) (string, error) {
	verdict := s.post.Judge(policy.Action{Checkpoint: policy.Egress, Endpoint: s.post.Endpoint, Text: content})
	if verdict.Effect == policy.Deny {
		return "", &checkpoint.Refusal{Checkpoint: policy.Egress, Ruling: verdict.Ruling}
	}
	return s.veil.mask(verdict.Text), nil
}

func reading(tool, file string) policy.Action {
	return policy.Action{Checkpoint: policy.Tool, Tool: tool, Reads: []string{file}}
}

// mayRead reports whether policy lets a file be read with nobody asked.
func (s *sitting) mayRead(tool, file string) bool {
	return s.post.Policy().Empty() || s.post.Judge(reading(tool, file)).Effect.Compare(policy.Ask) < 0
}

// drawVeil reads the forbidden context. Only notes and memory can change during a turn.
func (s *sitting) drawVeil(ctx context.Context) (err error) {
	v := &s.veil
	var declared, builtIn []string
	for _, piece := range s.Team.Forbidden(s.Agent) {
		texts, known := v.texts[piece.Name]
		if !known || piece.Name == team.Notes || piece.Name == team.Memory {
			if texts, err = s.secretsOf(ctx, piece); err != nil {
				return err
			}
			v.texts[piece.Name] = texts
		}
		if isBuiltIn(piece) {
			builtIn = append(builtIn, texts...)
		} else {
			declared = append(declared, texts...)
		}
	}
	from := fingerprint(slices.Concat(declared, builtIn)...)
	if len(declared)+len(builtIn) == 0 || from == v.drawnFrom {
		return nil
	}
	v.drawnFrom, v.declared, v.builtIn = from, screenOf(declared), screenOf(builtIn)
	return s.allowCommonWords(ctx)
}

func screenOf(texts []string) *screen.Screen {
	s := screen.New()
	for _, text := range texts {
		s.Forbid(text)
	}
	return s
}

// secretsOf returns all the text of a piece, and adds its files to the veil.
func (s *sitting) secretsOf(ctx context.Context, piece team.Piece) (texts []string, err error) {
	p, v := s.project(), &s.veil
	switch piece.Name {
	case team.Memory: // all of it, since the agent may have a tool that recalls
		memories, err := memory.All(ctx, p)
		for _, m := range memories {
			texts = append(texts, m.Title, m.Content)
		}
		return texts, err
	case team.Notes:
		_, notes, err := s.Desk.Live(ctx)
		return notes, err
	case team.Documents:
		piece.Files = s.phaseDocuments()
	default:
		if isBuiltIn(piece) {
			text, _, err := s.read(ctx, piece)
			return []string{text}, err
		}
	}
	if texts = []string{piece.Text}; piece.Text != "" && s.Team.Source.File != "" {
		v.close(s.Team.Source.File)
	}
	for _, pattern := range piece.Files {
		files, err := phase.Files(p.Tree, pattern.Text)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			texts = append(texts, s.withhold(file, pattern.Text))
		}
	}
	return texts, nil
}

// withhold adds a file that a pattern names to the veil, and returns what is forbidden of its text.
func (s *sitting) withhold(file, pattern string) string {
	v := &s.veil
	content, _, _ := s.loadText(file) // what cannot be read cannot be quoted, and is closed all the same
	if _, heading, found := strings.Cut(pattern, "#"); found {
		shelf, err := phase.Read(tree.Memory(map[string]string{file: content}), []yamlfile.Word{{Text: "**#" + heading}})
		switch {
		case err == nil && len(shelf.Missing) > 0:
			return ""
		case err == nil && len(shelf.Documents) > 0:
			v.partly = append(v.partly, file)
			return shelf.Documents[0].Text
		}
	}
	if target, err := s.resolve(file, true); err == nil && target != file {
		v.close(target)
	}
	v.close(file)
	return content
}

// allowCommonWords lets through what the agent may read elsewhere, such as a function's name that a hidden test calls.
func (s *sitting) allowCommonWords(ctx context.Context) error {
	p, v := s.project(), &s.veil
	open := []string{s.definition(), s.stepTask()}
	for _, piece := range s.Team.Reads(s.Agent) {
		if open = append(open, piece.Text); piece.Name == team.Goal || piece.Name == team.Constraints {
			open = append(open, s.Given[piece.Name])
		}
	}
	for _, text := range open {
		v.declared.Allow(text)
		v.builtIn.Allow(text)
	}
	files, err := p.Tree.Files()
	if err != nil {
		return err
	}
	written, err := git.Past{Repo: p.Git, Dir: p.Root}.ChangedSince(ctx, cmp.Or(s.Base, "HEAD"))
	if err != nil {
		return err
	}
	slices.Sort(written)
	for _, name := range files {
		file, err := s.resolve(name, true)
		if err != nil || slices.Contains(v.partly, file) || tree.Under(file, []string{team.Folder}) {
			continue
		}
		content, _, _ := s.loadText(file) // what cannot be read allows nothing
		v.builtIn.Allow(name + "\n" + content)
		if _, inRun := slices.BinarySearch(written, file); !inRun {
			v.declared.Allow(name + "\n" + content)
		}
	}
	return nil
}

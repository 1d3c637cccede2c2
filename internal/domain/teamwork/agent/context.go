package agent

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"abumi/internal/base/digest"
	"abumi/internal/base/text"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/model"
	"abumi/internal/core/team"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/loop/brief"
	"abumi/internal/domain/loop/locate"
	"abumi/internal/domain/loop/phase"
)

// mostOfPiece bounds one piece of context, in bytes.
const mostOfPiece = 96 << 10

// told is how far an agent has been told its context.
type told struct {
	Opened  bool              `json:"opened,omitempty"`
	Updates int               `json:"updates,omitempty"`
	Notes   int               `json:"notes,omitempty"`
	Pieces  map[string]string `json:"pieces,omitempty"` // the digests of the live ones
}

// news is the context that an agent has yet to be told.
type news struct {
	Text    string   `json:"text,omitempty"`
	Sources []string `json:"sources,omitempty"`
	Told    told     `json:"told,omitzero"` // once it has been; zero if that is as before

	pressing bool // it is more than notes
}

func (s *sitting) hear(n news) {
	if n.Told.Opened {
		s.told, s.out.Heard = n.Told, n.Told.Updates
	}
	s.noteSources(n.Sources)
}

// news returns all the agent's context at first, and afterwards what has changed in the live layer.
func (s *sitting) news(ctx context.Context) (news, error) {
	if err := s.drawVeil(ctx); err != nil {
		return news{}, err
	}
	updates, notes, err := s.Desk.Live(ctx)
	if err != nil {
		return news{}, err
	}
	n := news{Told: told{Opened: true, Updates: len(updates), Notes: len(notes), Pieces: map[string]string{}}}
	maps.Copy(n.Told.Pieces, s.told.Pieces)
	for _, piece := range s.Team.Reads(s.Agent) {
		var body string
		var sources []string
		switch {
		case piece.Name == team.Steering:
			body = strings.Join(updates[min(s.told.Updates, len(updates)):], "\n\n")
		case piece.Name == team.Notes:
			body = strings.Join(slices.DeleteFunc(slices.Clone(notes[min(s.told.Notes, len(notes)):]), s.isOwnNote), "\n\n")
		case s.told.Opened && piece.Layer != team.Live:
		default:
			if body, sources, err = s.read(ctx, piece); err != nil {
				return news{}, fmt.Errorf("read the context %q: %w", piece.Name, err)
			}
			if piece.Layer == team.Live {
				if n.Told.Pieces[piece.Name] = fingerprint(body); fingerprint(body) == s.told.Pieces[piece.Name] {
					continue
				}
			}
		}
		if strings.TrimSpace(body) != "" {
			n.Text, n.Sources = paragraphs(n.Text, section(piece, bounded(s.veil.mask(body), mostOfPiece))), append(n.Sources, sources...)
			n.pressing = n.pressing || piece.Name != team.Notes
		}
	}
	switch {
	case !s.told.Opened:
		n.Text = paragraphs(n.Text, s.assignment())
	case n.Text == "":
		return news{}, nil
	default:
		n.Text = paragraphs("This has come in while you worked. Take it into account, and go on.", n.Text)
	}
	return n, nil
}

func (s *sitting) isOwnNote(note string) bool {
	return slices.ContainsFunc(s.noted, func(own string) bool { return strings.HasSuffix(note, own) })
}

func isBuiltIn(piece team.Piece) bool { return piece.Text == "" && len(piece.Files) == 0 }

// read returns a piece's text, and the files that it came from.
func (s *sitting) read(ctx context.Context, piece team.Piece) (string, []string, error) {
	if given, ok := s.Given[piece.Name]; ok {
		return given, nil, nil
	}
	switch piece.Name {
	case team.Architecture, team.Memory:
		text, err := s.briefing(ctx, piece.Name)
		return text, nil, err
	case team.Documents:
		piece.Files = s.phaseDocuments()
	}
	if len(piece.Files) == 0 {
		return piece.Text, nil, nil
	}
	shelf, err := phase.Read(s.project().Tree, piece.Files)
	if err != nil {
		return "", nil, err
	}
	var sources []string
	documents := shelf.Documents
	shelf.Documents = nil
	for _, d := range documents {
		if file, err := s.resolve(d.Path, true); err == nil && s.mayRead(team.ReadFile, file) {
			shelf.Documents, sources = append(shelf.Documents, d), append(sources, file)
		} else {
			piece.Text = paragraphs(piece.Text, text.Quote(d.Path)+" is withheld from you.")
		}
	}
	return paragraphs(piece.Text, strings.TrimSpace(shelf.Markdown())), sources, nil
}

func (s *sitting) phaseDocuments() []yamlfile.Word {
	if s.Step == nil || s.Step.Phase.Text == "" {
		return nil
	}
	return s.Team.Phases.Find(s.Step.Phase.Text).Documents
}

// briefing returns the record's or memory's part of the briefing on the task.
func (s *sitting) briefing(ctx context.Context, part string) (string, error) {
	const mostMemories, memoryLength = 8, 400
	p, task := s.project(), text.Clip(paragraphs(s.Given[team.Goal], s.stepTask()), 4000)
	if task == "" {
		return "", nil
	}
	if s.places == nil {
		places, err := locate.Task(ctx, p, task)
		if err != nil {
			return "", err
		}
		s.places = &places
	}
	if part == team.Architecture {
		briefing, err := brief.For(ctx, p, brief.Request{Task: task, Places: *s.places})
		return briefing.Binding(), err
	}
	memories, err := memory.About(ctx, p, model.IDs(s.places.Clear()), task, mostMemories)
	lines := make([]string, len(memories))
	for i, m := range memories {
		lines[i] = m.Line(memoryLength)
	}
	return strings.Join(lines, "\n"), err
}

func fingerprint(parts ...string) string {
	return digest.Hex(strings.Join(parts, "\x00"), 8)
}

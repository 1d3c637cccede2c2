package team

import (
	"cmp"
	"fmt"
	"slices"

	"abumi/internal/base/yamlfile"
)

// Piece is one named piece of context. A built-in one has neither text nor files.
type Piece struct {
	Name string
	Item
}

// Pieces returns all the context that a run of the team has, by layer.
func (t *Team) Pieces() []Piece {
	var all []Piece
	for _, layer := range []Layer{Project, Task, Live} {
		for _, name := range builtInPieces(layer) {
			all = append(all, Piece{name, Item{Layer: layer}})
		}
		for _, entry := range t.Context {
			if entry.Value.Layer == layer {
				all = append(all, Piece{entry.Key.Text, entry.Value})
			}
		}
	}
	return all
}

func builtInPieces(layer Layer) []string {
	switch layer {
	case Project:
		return []string{Architecture, Memory}
	case Task:
		return []string{Goal, HandOver, Next, Constraints, Documents}
	default:
		return []string{Steering, Feedback, Notes}
	}
}

// Reads returns the context that reaches an agent: what it lists and what its tools need, without
// what is forbidden. A piece that one of its tools wants fresh counts as live.
func (t *Team) Reads(a *Agent) []Piece {
	forbidden := t.forbidders(a)
	var reads []Piece
	for _, piece := range t.Pieces() {
		listed := a.Context.of(piece.Layer)
		wanted := listed == nil || has(listed, piece.Name) || reachesAll(piece.Name)
		for _, tool := range a.Tools {
			contract := t.Contract(tool.Text)
			wanted = wanted || has(contract.Required, piece.Name)
			if has(contract.Live, piece.Name) {
				wanted, piece.Layer = true, Live
			}
		}
		if wanted && forbidden[piece.Name] == "" {
			reads = append(reads, piece)
		}
	}
	return reads
}

// Forbidden returns the context that must not reach an agent by any road. What one of its
// tools must never get is among it, since a model can pass on whatever it has read.
func (t *Team) Forbidden(a *Agent) []Piece {
	forbidden := t.forbidders(a)
	return slices.DeleteFunc(t.Pieces(), func(piece Piece) bool { return forbidden[piece.Name] == "" })
}

// forbidders says, for each forbidden piece, which agent or tool forbids it.
func (t *Team) forbidders(a *Agent) map[string]string {
	by := map[string]string{}
	for _, tool := range a.Tools {
		for _, piece := range t.Contract(tool.Text).Forbidden {
			by[piece.Text] = "its tool " + tool.Text
		}
	}
	for _, piece := range a.Context.Forbidden {
		by[piece.Text] = "its own list"
	}
	return by
}

// reachesAll reports whether a piece is one that no file can keep from an agent.
func reachesAll(name string) bool { return name == Steering || name == Feedback }

func (r *Reading) of(layer Layer) []yamlfile.Word {
	return map[Layer][]yamlfile.Word{Project: r.Project, Task: r.Task, Live: r.Live}[layer]
}

func has(words []yamlfile.Word, name string) bool {
	return slices.ContainsFunc(words, func(w yamlfile.Word) bool { return w.Text == name })
}

func (p *parser) context() {
	taken := slices.Concat(builtInPieces(Project), builtInPieces(Task), builtInPieces(Live))
	for i := range p.Context {
		name, item := p.Context[i].Key, &p.Context[i].Value
		item.Layer = cmp.Or(item.Layer, Project)
		if slices.Contains(taken, name.Text) {
			p.Add(name.At, fmt.Sprintf("%s is a built-in piece of context", name.Text), "give yours another name")
		} else if item.Text == "" && len(item.Files) == 0 {
			p.Add(name.At, name.Text+" is empty", "give it text or files")
		}
		p.documents(item.Files)
	}
}

// pieces resolves a list of pieces, which are all of one layer unless that is "".
func (p *parser) pieces(list []yamlfile.Word, layer Layer) {
	all := p.Pieces()
	known := make([]string, len(all))
	for i, piece := range all {
		known[i] = piece.Name
	}
	for i := range list {
		if !p.resolve(&list[i], "piece of context", known) {
			continue
		}
		if actual := all[slices.Index(known, list[i].Text)].Layer; layer != "" && actual != layer {
			p.Add(list[i].At, fmt.Sprintf("%s is %s context", list[i].Text, actual), fmt.Sprintf("list it under %s", actual))
		}
	}
}

func (p *parser) forbidden(list []yamlfile.Word) {
	p.pieces(list, "")
	for _, piece := range list {
		if reachesAll(piece.Text) {
			p.Add(piece.At, piece.Text+" cannot be forbidden: it is how people and gates correct an agent", "remove it")
		}
	}
}

func (p *parser) reading(a *Agent) {
	var wanted []yamlfile.Word
	for _, layer := range []Layer{Project, Task, Live} {
		p.pieces(a.Context.of(layer), layer)
		wanted = append(wanted, a.Context.of(layer)...)
	}
	p.forbidden(a.Context.Forbidden)
	for _, tool := range a.Tools {
		contract := p.Contract(tool.Text)
		wanted = slices.Concat(wanted, contract.Required, contract.Live)
	}
	forbidden := p.forbidders(a)
	for _, piece := range wanted {
		if by := forbidden[piece.Text]; by != "" {
			p.Add(piece.At, fmt.Sprintf("%s would read %s, which %s forbids", a.Name, piece.Text, by), "remove it from one list, or give the work to two agents")
		}
	}
}

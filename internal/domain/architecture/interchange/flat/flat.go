// Package flat is the model as plain JSON, for scripts: one list of elements, each after its parent.
package flat

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/core/model"
	"abumi/internal/domain/architecture/interchange/sketch"
)

// Format is the value of the file's "format" key.
const Format = "abumi/1"

type file struct {
	Format   string    `json:"format"`
	Elements []element `json:"elements"`
}

type element struct {
	ID          string     `json:"id"`
	Kind        model.Kind `json:"kind"`
	Name        string     `json:"name,omitempty"`
	Description string     `json:"description,omitempty"`
	Technology  string     `json:"technology,omitempty"`
	Owners      []string   `json:"owners,omitempty"`
	Tags        []string   `json:"tags,omitempty"`
	Code        []string   `json:"code,omitempty"`
	Uses        []use      `json:"uses,omitempty"`
}

type use struct {
	To          string `json:"to"`
	Description string `json:"description,omitempty"`
	Technology  string `json:"technology,omitempty"`
}

// Write returns a model as JSON. [Read] gives the same model back.
func Write(m *model.Model) ([]byte, error) {
	out := file{Format: Format, Elements: []element{}}
	for _, e := range m.Elements() {
		var uses []use
		for _, u := range e.Uses {
			uses = append(uses, use{u.To, u.Description, u.Technology})
		}
		out.Elements = append(out.Elements, element{e.ID, e.Kind, e.Name, e.Description, e.Technology, e.Owners, e.Tags, e.Code, uses})
	}
	data, err := json.MarshalIndent(out, "", "  ")
	return append(data, '\n'), err
}

// Read reads what [Write] wrote.
func Read(name string, data []byte) (*sketch.Sketch, error) {
	var in file
	if err := sketch.DecodeJSON(name, data, &in); err != nil {
		return nil, err
	}
	s, at := &sketch.Sketch{Exact: true}, diag.Place{File: name}
	var mistakes diag.List
	for _, e := range in.Elements {
		above, key := model.Split(e.ID)
		parent := s.ByID(above)
		if key != e.ID && parent == nil || s.ByID(e.ID) != nil || strings.Count(e.ID, ".") >= sketch.MaxDepth {
			mistakes.Add(at, fmt.Sprintf("the element %q is repeated, nests too deeply or comes before its parent", e.ID), "list each element once, after the one that it is in")
			continue
		}
		if e.Kind != "" && !slices.Contains(e.Kind.Choices(), string(e.Kind)) {
			mistakes.Add(at, fmt.Sprintf("%q is not a kind", e.Kind), diag.Suggest(string(e.Kind), e.Kind.Choices()))
		}
		out := &model.Element{
			At: at, Key: key, Kind: e.Kind, Name: e.Name, Description: e.Description,
			Technology: e.Technology, Owners: e.Owners, Tags: e.Tags, Code: e.Code,
		}
		for _, u := range e.Uses {
			out.Uses = append(out.Uses, model.Use{To: u.To, Description: u.Description, Technology: u.Technology, At: at})
		}
		s.Add(parent, out)
	}
	return s, mistakes.Err()
}

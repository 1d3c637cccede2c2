package change

import (
	"slices"

	"abumi/internal/base/fault"
	"abumi/internal/core/model"
	"abumi/internal/domain/architecture/change/splice"
)

// The operations here have no premise. If somebody has made the same edit meanwhile, the rest of their draft still holds.

func (ed *editor) addCode(o *Operation) (string, error) {
	d, err := ed.element(&o.Element)
	if err != nil {
		return "", err
	}
	for _, pattern := range o.Code {
		if !slices.ContainsFunc(d.Value.Get("code").Items(), func(v *splice.Value) bool { return v.Text == pattern }) {
			insert(listOf(d.Value, "code"), &splice.Entry{Value: splice.String(pattern)}, func(e *splice.Entry) string { return e.Value.Text })
		}
	}
	return "", nil
}

// moveCode rewrites a glob where it stands, so that it keeps its place and its comment.
func (ed *editor) moveCode(o *Operation) (string, error) {
	if len(o.Code) != 1 {
		return "", fault.Invalid.Errorf("it moves one glob: give the others operations of their own")
	}
	d, err := ed.element(&o.Element)
	if err != nil {
		return "", err
	}
	index := func(pattern string) int {
		return slices.IndexFunc(d.Value.Get("code").Items(), func(v *splice.Value) bool { return v.Text == pattern })
	}
	switch from := index(o.Code[0]); {
	case index(o.To) >= 0 && o.To != o.Code[0]:
		return ed.removeCode(o)
	case from < 0:
		return "", noCode(o.Element, o.Code[0])
	default:
		listOf(d.Value, "code").Entries[from].Value.Text = o.To
		return "", nil
	}
}

func noCode(element, pattern string) error {
	return fault.NotFound.Errorf("%s has no code %q: give the glob as the model has it", element, pattern)
}

func (ed *editor) removeCode(o *Operation) (string, error) {
	d, err := ed.element(&o.Element)
	if err != nil {
		return "", err
	}
	for _, pattern := range o.Code {
		if dropItems(d.Value, "code", func(v *splice.Value) bool { return v.Text == pattern }) == 0 && !ed.replay {
			return "", noCode(o.Element, pattern)
		}
	}
	return "", nil
}

// ends finds both ends of a use, and returns the user.
func (ed *editor) ends(o *Operation) (definition, error) {
	if _, err := ed.element(&o.To); err != nil {
		return definition{}, err
	}
	return ed.element(&o.Element)
}

func (ed *editor) addUse(o *Operation) (string, error) {
	d, err := ed.ends(o)
	if err != nil {
		return "", err
	}
	if model.Overlap(o.Element, o.To) {
		return "", fault.Invalid.Errorf("%s and %s are the same or one is inside the other, which needs no use", o.Element, o.To)
	}
	if slices.ContainsFunc(d.Value.Get("uses").Items(), func(use *splice.Value) bool { return ed.target(use) == o.To }) {
		return "", nil
	}
	use := splice.New(model.Use{To: o.To, Description: o.Description, Technology: o.Technology}.Node())
	word := use
	if to := use.Get("to"); to != nil {
		word = to
	}
	ed.references[word] = &reference{id: o.To}
	insert(listOf(d.Value, "uses"), &splice.Entry{Value: use}, func(e *splice.Entry) string { return ed.target(e.Value) })
	return "", nil
}

func (ed *editor) removeUse(o *Operation) (string, error) {
	d, err := ed.ends(o)
	if err != nil {
		return "", err
	}
	if dropItems(d.Value, "uses", func(use *splice.Value) bool { return ed.target(use) == o.To }) == 0 && !ed.replay {
		return "", fault.NotFound.Errorf("%s does not list %s under its uses: name the two as the model has them", o.Element, o.To)
	}
	return "", nil
}

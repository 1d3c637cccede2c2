package change

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/core/model"
	"abumi/internal/domain/architecture/change/splice"
)

// described returns the keys of an element that the operation gives.
func (o *Operation) described() *splice.Value {
	e := model.Element{Kind: model.Kind(o.Kind), Name: o.Name, Description: o.Description, Technology: o.Technology, Owners: o.Owners, Tags: o.Tags, Code: o.Code}
	return splice.New(e.Node())
}

func (ed *editor) addElement(o *Operation) (string, error) {
	if err := ed.vacancy(&o.Element); err != nil {
		return "", err
	}
	parent, key := model.Split(o.Element)
	ed.place(parent, &splice.Entry{Key: key, Value: o.described()})
	return "", nil
}

func (ed *editor) changeElement(o *Operation) (string, error) {
	d, err := ed.element(&o.Element)
	if err != nil {
		return "", err
	}
	ed.named = nil
	order := elementKeys()
	return merge(d.Value, o.described(), o.Unset, order[:slices.Index(order, "uses")], order)
}

// merge gives target the keys of changes, less those to unset, which must be among optional. It returns what those keys held.
func merge(target, changes *splice.Value, unset, optional, order []string) (string, error) {
	if len(changes.Entries)+len(unset) == 0 {
		return "", fault.Invalid.Errorf("it changes nothing: give the new values")
	}
	var old []string
	for _, key := range unset {
		if !slices.Contains(optional, key) {
			return "", fault.Invalid.Errorf("%q cannot be unset: %s", key, diag.Suggest(key, optional))
		}
		old = append(old, target.Get(key).Meaning())
		target.Delete(key)
	}
	for _, e := range changes.Entries {
		was := target.Get(e.Key)
		switch old = append(old, was.Meaning()); {
		case was.Meaning() == e.Value.Meaning():
		case e.Value.Kind == yaml.SequenceNode && !was.IsNull():
			setItems(target.Ensure(e.Key, yaml.SequenceNode), e.Value)
		default:
			target.Set(e.Key, e.Value, order...)
		}
	}
	return strings.Join(old, "\n"), nil
}

// setItems makes one list say what another does. The items that stay keep their comments.
func setItems(list, like *splice.Value) {
	old := list.Entries
	list.Entries = nil
	for _, e := range like.Entries {
		if i := slices.IndexFunc(old, func(o *splice.Entry) bool { return o.Value.Meaning() == e.Value.Meaning() }); i >= 0 {
			e = old[i]
			old = slices.Delete(old, i, i+1)
		}
		list.Entries = append(list.Entries, e)
	}
}

func (ed *editor) moveElement(o *Operation) (string, error) {
	d, err := ed.element(&o.Element)
	if err != nil {
		return "", err
	}
	if err := ed.vacancy(&o.To); err != nil {
		return "", fault.Invalid.Errorf("%w: \"to\" is the whole new id, PARENT.KEY", err)
	}
	if model.Within(o.To, o.Element) {
		return "", fault.Invalid.Errorf("%s cannot move into itself", o.Element)
	}
	before, err := ed.model()
	if err != nil {
		return "", err
	}
	from, _ := model.Split(o.Element)
	parent, key := model.Split(o.To)
	if ed.named = nil; parent == from {
		d.Key = key
	} else {
		d.takeOut()
		d.Key = key
		ed.place(parent, d.Entry)
	}
	ed.follow(o.Element, o.To)
	return "", ed.retie(before, o.Element, o.To)
}

// removeElement takes with it the elements inside, the files that hold only those, and the uses of any of them.
func (ed *editor) removeElement(o *Operation) (string, error) {
	d, err := ed.element(&o.Element)
	if err != nil {
		return "", err
	}
	premise := d.Value.Meaning()
	d.takeOut()
	ed.modelFiles = slices.DeleteFunc(ed.modelFiles, func(file string) bool {
		root := ed.documents[file].Root
		if !model.Within(within(root), o.Element) {
			return false
		}
		premise, ed.files[file] = premise+root.Meaning(), nil
		delete(ed.documents, file)
		return true
	})
	for _, file := range ed.modelFiles {
		ed.dropUses(ed.documents[file].Root, o.Element)
	}
	ed.named = nil
	return premise, nil
}

func (ed *editor) dropUses(holder *splice.Value, gone string) {
	dropItems(holder, "uses", func(use *splice.Value) bool { return model.Within(ed.target(use), gone) })
	if elements := holder.Get("elements"); elements != nil {
		for _, e := range elements.Entries {
			ed.dropUses(e.Value, gone)
		}
	}
}

package change

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/base/secret"
	"abumi/internal/base/text"
)

// Verb is what an operation does.
type Verb string

// The verbs.
const (
	AddElement    Verb = "add_element"
	ChangeElement Verb = "change_element"
	MoveElement   Verb = "move_element"
	RemoveElement Verb = "remove_element"
	AddCode       Verb = "add_code"
	MoveCode      Verb = "move_code"
	RemoveCode    Verb = "remove_code"
	AddUse        Verb = "add_use"
	RemoveUse     Verb = "remove_use"
	AddRule       Verb = "add_rule"
	ChangeRule    Verb = "change_rule"
	RemoveRule    Verb = "remove_rule"
	AddDecision   Verb = "add_decision"
	SetStatus     Verb = "set_decision_status"
	NoteDecision  Verb = "note_decision"
)

// Operation is one edit to the record. It is flat so that a model finds it easy to write; each verb takes a few of the fields.
type Operation struct {
	Op          Verb     `json:"op" enum:"add_element,change_element,move_element,remove_element,add_code,move_code,remove_code,add_use,remove_use,add_rule,change_rule,remove_rule,add_decision,set_decision_status,note_decision"`
	Element     string   `json:"element,omitempty" jsonschema:"The element to edit; for a use, the user. For add_element, the new id: PARENT.KEY."`
	To          string   `json:"to,omitempty" jsonschema:"For a use, the element that is used. For a move or a note, the new id or path. For superseded, the ADR that replaces it."`
	Kind        string   `json:"kind,omitempty" enum:"person,system,container,component"`
	Name        string   `json:"name,omitempty" jsonschema:"For note_decision, the path or element that is gone."`
	Description string   `json:"description,omitempty"`
	Technology  string   `json:"technology,omitempty" jsonschema:"For a use, only if it is not by import: HTTP."`
	Owners      []string `json:"owners,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Code        []string `json:"code,omitempty" jsonschema:"Globs, such as billing/**."`
	Unset       []string `json:"unset,omitempty" jsonschema:"Keys to take out of the element or rule."`
	Rule        string   `json:"rule,omitempty" jsonschema:"The rule's name."`
	Severity    string   `json:"severity,omitempty" enum:"critical,high,medium,low"`
	Definition  string   `json:"definition,omitempty" jsonschema:"The rule's keys as in rules.yaml, such as: forbid: {from: a.b, to: a.c}"`
	Decision    string   `json:"decision,omitempty" jsonschema:"An existing ADR: ADR-7, or its path."`
	Title       string   `json:"title,omitempty" jsonschema:"Of a new ADR."`
	Context     string   `json:"context,omitempty" jsonschema:"Of a new ADR: the problem."`
	Text        string   `json:"text,omitempty" jsonschema:"Of a new ADR: what is decided."`
	Elements    []string `json:"elements,omitempty" jsonschema:"Of a new ADR: what it is about."`
	Status      string   `json:"status,omitempty" enum:"proposed,accepted,rejected,deprecated,superseded"`
	Why         string   `json:"why,omitempty" jsonschema:"The evidence, for the reviewer."`
}

// verb is all that is particular to one [Verb].
type verb struct {
	needs, takes string // the fields that it must have, and those that it may
	apply        func(*editor, *Operation) (premise string, err error)
}

func (v Verb) spec() (verb, bool) {
	const describing = "kind name description technology owners tags code"
	switch v {
	case AddElement:
		return verb{"element", describing, (*editor).addElement}, true
	case ChangeElement:
		return verb{"element", describing + " unset", (*editor).changeElement}, true
	case MoveElement:
		return verb{"element to", "", (*editor).moveElement}, true
	case RemoveElement:
		return verb{"element", "", (*editor).removeElement}, true
	case AddCode:
		return verb{"element code", "", (*editor).addCode}, true
	case MoveCode:
		return verb{"element code to", "", (*editor).moveCode}, true
	case RemoveCode:
		return verb{"element code", "", (*editor).removeCode}, true
	case AddUse:
		return verb{"element to", "description technology", (*editor).addUse}, true
	case RemoveUse:
		return verb{"element to", "", (*editor).removeUse}, true
	case AddRule:
		return verb{"rule definition", "severity description decision", (*editor).addRule}, true
	case ChangeRule:
		return verb{"rule", "definition severity description decision unset", (*editor).changeRule}, true
	case RemoveRule:
		return verb{"rule", "", (*editor).removeRule}, true
	case AddDecision:
		return verb{"title text", "context elements status", (*editor).addDecision}, true
	case SetStatus:
		return verb{"decision status", "to", (*editor).setStatus}, true
	case NoteDecision:
		return verb{"decision name", "to", (*editor).noteDecision}, true
	}
	return verb{}, false
}

// The limits of what one operation holds.
const (
	maxText  = 32 << 10 // bytes in a field
	maxItems = 500
)

// clean takes secrets and hidden characters out of the operation, and checks that it has the fields of its verb.
func (o *Operation) clean() error {
	spec, known := o.Op.spec()
	if !known {
		return fault.Invalid.Errorf("there is no such operation")
	}
	needs, takes := strings.Fields(spec.needs), strings.Fields(spec.takes)
	for field, value := range reflect.ValueOf(o).Elem().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if err := cleanField(name, value); err != nil {
			return err
		}
		switch given, needed := value.Len() > 0, slices.Contains(needs, name); {
		case needed && !given:
			return fault.Invalid.Errorf("%q is missing: it needs %s", name, strings.Join(needs, " and "))
		case given && !needed && !slices.Contains(takes, name) && name != "op" && name != "why":
			return fault.Invalid.Errorf("%q has no place here: it takes %s", name, strings.Join(slices.Concat(needs, takes), ", "))
		}
	}
	return nil
}

func cleanField(name string, value reflect.Value) error {
	if value.Kind() == reflect.String {
		s, err := cleanText(name, value.String())
		if name != "definition" && name != "context" && name != "text" {
			s = text.Line(s)
		}
		value.SetString(s)
		return err
	}
	if value.Len() > maxItems {
		return fault.Invalid.Errorf("%q has more than %d items: give fewer", name, maxItems)
	}
	var items []string
	for _, item := range value.Seq2() {
		s, err := cleanText(name, item.String())
		if err != nil {
			return err
		}
		if s = strings.TrimSpace(s); s != "" && !slices.Contains(items, s) {
			items = append(items, s)
		}
	}
	value.Set(reflect.ValueOf(items))
	return nil
}

// cleanText keeps the indentation of the first line, which YAML needs.
func cleanText(name, s string) (string, error) {
	if len(s) > maxText {
		return "", fault.Invalid.Errorf("%q is longer than %d KB: shorten it", name, maxText>>10)
	}
	return strings.TrimLeft(strings.TrimRight(secret.Uncovered(s, text.Visible(s)), " \t\n"), "\n"), nil
}

// identity is the same for two operations that make the same edit, whatever their evidence.
func (o Operation) identity() string {
	o.Why = ""
	return fmt.Sprintf("%q", reflect.ValueOf(o))
}

// touches returns the elements that the operation names.
func (o Operation) touches() []string {
	ids := slices.Clone(o.Elements)
	if o.Element != "" {
		ids = append(ids, o.Element)
		if o.To != "" && o.Op != MoveCode {
			ids = append(ids, o.To)
		}
	}
	return ids
}

// String says on one line what the operation does.
func (o Operation) String() string {
	code := text.Some(o.Code, 4)
	switch o.Op {
	case AddElement:
		return strings.TrimSuffix("Add the element "+o.Element+" for "+code, " for ")
	case ChangeElement:
		return "Change the element " + o.Element
	case MoveElement:
		return "Move " + o.Element + " to " + o.To
	case RemoveElement:
		return "Remove the element " + o.Element
	case AddCode:
		return "Give " + o.Element + " the code " + code
	case MoveCode:
		return "Follow the code of " + o.Element + " from " + code + " to " + o.To
	case RemoveCode:
		return "Take " + code + " from " + o.Element
	case AddUse:
		return "Declare that " + o.Element + " uses " + o.To
	case RemoveUse:
		return "Remove the use of " + o.To + " by " + o.Element
	case AddRule:
		return "Add the rule " + o.Rule
	case ChangeRule:
		return strings.TrimSuffix("Change the rule "+o.Rule+" to "+text.Clip(text.Line(o.Severity+" "+o.Definition), 80), " to ")
	case RemoveRule:
		return "Remove the rule " + o.Rule
	case AddDecision:
		return "Add the decision " + text.Quote(o.Title)
	case NoteDecision:
		if o.To == "" {
			return "Note in " + o.Decision + " that " + o.Name + " is gone"
		}
		return "Note in " + o.Decision + " that " + o.Name + " is now " + o.To
	default:
		return "Mark " + o.Decision + " as " + o.Status
	}
}

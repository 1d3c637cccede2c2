package change

import (
	"cmp"
	"slices"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/adr"
	"abumi/internal/core/model"
	"abumi/internal/core/tree"
	"abumi/internal/domain/architecture/change/splice"
)

// decisions returns the log as it is by now.
func (ed *editor) decisions() (*adr.Log, error) {
	if len(ed.files) == 0 {
		return ed.before.Decisions, nil
	}
	folders, err := decisionFolders(ed.before.Decisions)
	return adr.Open(tree.Overlay(ed.before.Tree, ed.files), folders), err
}

func (ed *editor) decision(ref string) (*adr.Log, *adr.Decision, error) {
	log, err := ed.decisions()
	if err != nil {
		return nil, nil, err
	}
	d, err := log.Find(ref)
	return log, d, err
}

// decisionFolders returns where decisions are kept, or would be.
func decisionFolders(log *adr.Log) ([]string, error) {
	folders, err := log.Folders()
	if !tree.Under(adr.DefaultFolder, folders) || len(folders) == 0 {
		folders = append(slices.Clone(folders), adr.DefaultFolder)
	}
	return folders, err
}

// addDecision has no premise: the decision takes the number that is free when it is approved.
func (ed *editor) addDecision(o *Operation) (string, error) {
	o.Elements = slices.Clone(o.Elements)
	for i := range o.Elements {
		if _, err := ed.element(&o.Elements[i]); err != nil {
			return "", err
		}
	}
	same, err := titled(ed.before.Decisions, o.Title)
	if err != nil {
		return "", err
	}
	if same != nil {
		return "", fault.Conflict.Errorf("%s has this title already: change its status, or give the new decision another title", same.Path)
	}
	proposal := adr.Proposal{Title: o.Title, Status: adr.Status(o.Status), Date: ed.date, Context: o.Context, Decision: o.Text, Elements: o.Elements}
	for file := range ed.files {
		proposal.Taken = append(proposal.Taken, file)
	}
	file, content, err := ed.before.Decisions.Draft(proposal)
	if err != nil {
		return "", err
	}
	if ed.before.Tree.Type(file) != tree.Missing {
		return "", fault.Conflict.Errorf("%s exists already: give the decision another title", file)
	}
	ed.files[file] = content
	return "", nil
}

// titled returns the decision that has this title and still stands, or nil.
func titled(log *adr.Log, title string) (*adr.Decision, error) {
	all, err := log.All()
	for _, d := range all {
		if strings.EqualFold(d.Title, title) && (d.Status == adr.Accepted || d.Status == adr.Proposed) {
			return d, nil
		}
	}
	return nil, err
}

func (ed *editor) setStatus(o *Operation) (string, error) {
	log, d, err := ed.decision(o.Decision)
	if err != nil {
		return "", err
	}
	status := adr.Status(o.Status)
	switch {
	case !slices.Contains(adr.Statuses(), status):
		return "", fault.Invalid.Errorf("%q is not a status: use one of %v", o.Status, adr.Statuses())
	case d.Status == status:
		return "", fault.Conflict.Errorf("%s is %s already", d.Path, status)
	case o.To != "" && status != adr.Superseded:
		return "", fault.Invalid.Errorf("\"to\" names a successor, which only a superseded decision has")
	}
	premise := d.Title + "\n" + string(d.Status) + "\n" + text.Line(d.Body)
	var successor *adr.Decision
	if o.To != "" {
		if successor, err = log.Find(o.To); err != nil {
			return "", err
		}
		premise += "\n" + successor.Title
	}
	ed.files[d.Path], err = log.Restate(d, status, successor)
	return premise, err
}

// noteDecision has the title for its premise: what it says is true of the code, whatever else the decision has gained.
func (ed *editor) noteDecision(o *Operation) (string, error) {
	log, d, err := ed.decision(o.Decision)
	if err != nil {
		return "", err
	}
	ed.files[d.Path], err = log.Note(d, o.Name, o.To, ed.date)
	return d.Title, err
}

// retie follows an element that has moved in the front matter of each decision. before is the model as it was.
func (ed *editor) retie(before *model.Model, from, to string) error {
	after, err := ed.model()
	if err != nil {
		return err
	}
	log, err := ed.decisions()
	if err != nil {
		return err
	}
	all, err := log.All()
	for i := 0; i < len(all) && err == nil; i++ {
		renamed := map[string]string{}
		for _, ref := range all[i].Elements {
			if e, unknown := before.Find(ref); unknown == nil {
				id := e.ID
				if model.Within(id, from) {
					id = to + id[len(from):]
				}
				if !means(after, ref, id) {
					renamed[ref] = id
				}
			}
		}
		if len(renamed) > 0 {
			ed.files[all[i].Path], err = log.Retie(all[i], renamed)
		}
	}
	return err
}

// cited returns the title of the decision that a rule's keys cite, since by the time of approval its number may be another's.
func (ed *editor) cited(keys *splice.Value) string {
	if ref := cmp.Or(keys.Get("adr"), &splice.Value{}).Text; ref != "" {
		if _, d, err := ed.decision(ref); err == nil {
			return d.Title
		}
	}
	return ""
}

// Decision returns the operation that proposes an ADR. Without a title, the first sentence of what is decided serves.
func Decision(title, context, decided string, elements ...string) Operation {
	if strings.TrimSpace(title) == "" {
		title, _, _ = strings.Cut(strings.TrimLeft(decided, "# \t\r\n"), "\n")
		for _, end := range []string{". ", "。", "; ", ", because ", " because "} {
			title, _, _ = strings.Cut(title, end)
		}
		title = text.Clip(strings.TrimRight(text.Line(title), ".,:"), maxTitle)
	}
	return Operation{Op: AddDecision, Title: title, Context: context, Text: decided, Elements: elements}
}

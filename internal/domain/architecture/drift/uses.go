package drift

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"abumi/internal/base/text"
	"abumi/internal/core/model"
	"abumi/internal/core/relation"
	"abumi/internal/core/rule"
)

func (s *survey) undeclaredFindings() (Share, []Finding) {
	share := Share{Kind: UndeclaredUse}
	var findings []Finding
	for _, r := range s.relations.All() {
		if len(r.Imports) == 0 {
			continue
		}
		if share.Checked++; rule.Declares(r.From, r.To) {
			continue
		}
		f := Finding{
			Element: r.From.ID, To: r.To.ID, File: r.Imports[0].File, Line: r.Imports[0].Line,
			Message: fmt.Sprintf("%s uses %s (%s)", r.From.ID, r.To.ID, text.Count(len(r.Imports), "import")),
		}
		for _, edge := range r.Imports[:min(len(r.Imports), mostEvidence)] {
			f.Evidence = append(f.Evidence, fmt.Sprintf("%s:%d imports %s", edge.File, edge.Line, edge.Target))
		}
		findings = append(findings, f)
	}
	share.Drifted = len(findings)
	return share, findings
}

func (s *survey) unusedFindings() (Share, []Finding) {
	share := Share{Kind: UnusedUse}
	var findings []Finding
	languages := s.languages()
	for _, from := range s.record.Model.Elements() {
		if len(from.Uses) == 0 {
			continue
		}
		leaving := s.relations.Leaving(from)
		for _, use := range from.Uses {
			inReach := slices.ContainsFunc(languages[from.ID], func(l string) bool { return slices.Contains(languages[use.To], l) })
			if !inReach || model.Overlap(from.ID, use.To) || isRemote(use) {
				continue
			}
			share.Checked++
			if !slices.ContainsFunc(leaving, func(r *relation.Relation) bool {
				return len(r.Imports)+len(r.TestImports) > 0 && model.Within(r.To.ID, use.To)
			}) {
				findings = append(findings, Finding{
					Element: from.ID, To: use.To, File: use.At.File, Line: use.At.Line, Message: from.ID + " no longer uses " + use.To,
					Evidence: []string{fmt.Sprintf("%s:%d declares it, and no import bears it out", use.At.File, use.At.Line)},
				})
			}
		}
	}
	share.Drifted = len(findings)
	return share, findings
}

// languages returns what each element is written in, with the elements inside it. Languages that import each other count as one.
func (s *survey) languages() map[string][]string {
	byElement := map[string][]string{}
	for _, owner := range s.record.Model.Elements() {
		for _, file := range s.relations.Files(owner) {
			name := file.Language.Ecosystem()
			for e := owner; e != nil && !slices.Contains(byElement[e.ID], name); e = e.Parent {
				byElement[e.ID] = append(byElement[e.ID], name)
			}
		}
	}
	return byElement
}

// isRemote reports whether a use says that it is made some other way than by an import.
func isRemote(use model.Use) bool {
	const channels = " http https rest grpc rpc graphql soap websocket websockets webhook webhooks tcp udp socket network " +
		"queue queues amqp kafka mqtt nats sqs smtp ipc stdin subprocess spawns publishes subscribes "
	words := strings.FieldsFunc(strings.ToLower(use.Description), func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) })
	return use.Technology != "" || slices.ContainsFunc(words, func(word string) bool { return strings.Contains(channels, " "+word+" ") })
}

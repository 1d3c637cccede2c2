package impact

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/domain/loop/brief"
)

// Short returns the head of each list, as much as fits the budget of a briefing.
func (r Report) Short() Report {
	for n := 48; ; n = n * 3 / 4 {
		short := r.head(n)
		data, _ := json.Marshal(short) // plain data
		if n == 1 || brief.Tokens(string(data)) <= brief.Budget {
			return short
		}
	}
}

// head keeps n dependents and owners, and fewer of what says less.
func (r Report) head(n int) Report {
	r.Omitted = map[string]int{}
	few := max(n/2, 1)
	r.Elements = keep(r.Omitted, "elements", r.Elements, n)
	r.Files = keep(r.Omitted, "files", r.Files, few)
	r.Dependents = keep(r.Omitted, "dependents", r.Dependents, n)
	r.Importers = keep(r.Omitted, "importers", r.Importers, few)
	r.Tests = keep(r.Omitted, "tests", r.Tests, few)
	r.Owners = keep(r.Omitted, "owners", r.Owners, n)
	r.Decisions = keep(r.Omitted, "decisions", r.Decisions, few)
	r.Rules = keep(r.Omitted, "rules", r.Rules, few)
	r.Sessions = keep(r.Omitted, "sessions", r.Sessions, few)
	for i := range r.Dependents {
		d := &r.Dependents[i]
		d.Path, d.Via, d.Owners = ends(d.Path, 7), d.Via[:min(len(d.Via), 1)], d.Owners[:min(len(d.Owners), 3)]
	}
	for i := range r.Decisions {
		d := &r.Decisions[i]
		d.Title, d.Summary, d.Ground = text.Clip(d.Title, 120), text.Clip(d.Summary, 160), text.Clip(d.Ground, 120)
	}
	for i := range r.Rules {
		r.Rules[i].Statement, r.Rules[i].Fix = text.Clip(r.Rules[i].Statement, 200), text.Clip(r.Rules[i].Fix, 120)
	}
	return r
}

// keep copies the first n items, and counts the rest under the list's name.
func keep[T any](omitted map[string]int, name string, items []T, n int) []T {
	if len(items) > n {
		omitted[name], items = len(items)-n, items[:n]
	}
	return slices.Clone(items)
}

// ends leaves out the middle of a list that has more than n items.
func ends(items []string, n int) []string {
	if len(items) <= n {
		return items
	}
	return slices.Concat(items[:n/2], []string{"…"}, items[len(items)-n/2:])
}

// Markdown words the report, with the dependents grouped by distance.
func (r Report) Markdown() string {
	var page text.Page
	page.Title("Impact of " + r.subject())
	for _, notice := range r.Notices {
		page.Paragraph(notice)
	}
	if len(r.Dependents) == 0 && len(r.Elements) > 0 {
		page.Paragraph("No other element depends on it.")
	}
	var lines []string
	for i, d := range r.Dependents {
		if lines = append(lines, d.String()); i+1 == len(r.Dependents) {
			page.List(heading(d.Distance), lines, r.more("dependents"))
		} else if r.Dependents[i+1].Distance != d.Distance {
			page.List(heading(d.Distance), lines)
			lines = nil
		}
	}
	page.List("Owners to tell", r.Owners, r.more("owners"))
	page.List("Sessions at work there", text.Strings(r.Sessions), r.more("sessions"))
	page.List("Decisions (binding)", text.Strings(r.Decisions), r.more("decisions"))
	page.List("Rules (binding)", text.Strings(r.Rules), r.more("rules"))
	page.List("Files that import it", r.Importers, r.more("importers"))
	page.List("Tests that reach it", r.Tests, r.more("tests"))
	if len(r.Omitted) > 0 {
		page.Paragraph("`abumi impact` on the command line lists all.")
	}
	return page.String()
}

func (r Report) subject() string {
	elements := text.Some(r.Elements, 8)
	if more := r.more("elements"); more != "" {
		elements = text.Count(len(r.Elements)+r.Omitted["elements"], "element")
	}
	files := text.Count(len(r.Files)+r.Omitted["files"], "file")
	if len(r.Files) == 1 && r.Omitted["files"] == 0 {
		files = r.Files[0]
	}
	switch {
	case elements == "":
		return files
	case len(r.Files) == 0:
		return elements
	default:
		return files + " (" + elements + ")"
	}
}

func (r Report) more(list string) string {
	if n := r.Omitted[list]; n > 0 {
		return fmt.Sprintf("and %d more", n)
	}
	return ""
}

func heading(distance int) string {
	if distance == 1 {
		return "Direct dependents"
	}
	return fmt.Sprintf("Dependents at distance %d", distance)
}

// String gives the path from the dependent to the change, and what bears it out.
func (d Dependent) String() string {
	line := strings.Join(d.Path, " → ") + ": " + strings.Join(d.Via, "; ")
	if len(d.Owners) > 0 {
		line += ". Owners: " + strings.Join(d.Owners, ", ")
	}
	return line
}

package report

import (
	"fmt"
	"strings"

	"abumi/internal/base/text"
	"abumi/internal/core/conformance"
)

// mostFindings keeps a report within what a model's context or a pull request's comment can take.
const mostFindings = 50

// Markdown words the report for a model, a pull request or a CI job's summary. Errors come first.
func Markdown(r *conformance.Report) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n", Summary(r))
	shown := 0
	for _, errors := range []bool{true, false} {
		for _, f := range r.Findings {
			if f.Severity.IsError() == errors && shown < mostFindings {
				shown++
				fmt.Fprintf(&b, "\n%s", text.Fence("text", f.String()))
			}
		}
	}
	if shown < len(r.Findings) {
		fmt.Fprintf(&b, "\n%s not shown: `abumi check` lists all.\n", text.Count(len(r.Findings)-shown, "more finding"))
	}
	if notices, more := fewNotices(r); len(notices) > 0 {
		var lines []string
		for _, n := range notices {
			lines = append(lines, n.String(), "  fix: "+n.Fix)
		}
		fmt.Fprintf(&b, "\nNotices, which break no rule:\n\n%s", text.Fence("text", strings.Join(append(lines, more...), "\n")))
	}
	return b.String()
}

package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/digest"
	"abumi/internal/core/conformance"
	"abumi/internal/core/conformance/baseline"
	"abumi/internal/core/rule"
)

type object = map[string]any

// item is a finding or a notice, as a CI service takes both.
type item struct {
	name        string
	severity    rule.Severity // "" for a notice
	at          diag.Place    // from the top of the repository
	lines       []string      // the message, and then its details
	chain       []conformance.Step
	fingerprint string // unique in the report, and the same when lines move
}

// items lists the report. prefix is the project's folder in the repository, with its slash, or "".
func items(r *conformance.Report, prefix string) []item {
	var all []item
	seen := map[baseline.Key]int{}
	add := func(i item, key baseline.Key) {
		seen[key]++
		i.at.File, i.at.Line, i.fingerprint = prefix+i.at.File, max(i.at.Line, 1), digest.Hex(fmt.Appendf(nil, "%q %q %d", prefix, key, seen[key]), 16)
		all = append(all, i)
	}
	for _, f := range r.Findings {
		add(item{name: f.Rule, severity: f.Severity, at: f.Place(), lines: append([]string{f.Message}, f.Details()...), chain: f.Chain}, f.Key)
	}
	notices, _ := fewNotices(r)
	for _, n := range notices {
		name := "abumi/" + string(n.Kind)
		add(item{name: name, at: n.Place(), lines: []string{n.Message, "fix: " + n.Fix}}, baseline.Key{Rule: name, Where: n.File, Subject: n.Message})
	}
	return all
}

// level picks the word for an error, a warning or a notice.
func level(s rule.Severity, notice string) string {
	switch {
	case s == "":
		return notice
	case s.IsError():
		return "error"
	default:
		return "warning"
	}
}

// GitHub writes workflow commands, which GitHub Actions shows on the lines of a pull request.
func GitHub(w io.Writer, r *conformance.Report, prefix string) error {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	out := bufio.NewWriter(w)
	for _, i := range items(r, prefix) {
		fmt.Fprintf(out, "::%s file=%s,line=%d,", level(i.severity, "notice"), property.Replace(i.at.File), i.at.Line)
		if i.at.Column > 0 {
			fmt.Fprintf(out, "col=%d,", i.at.Column)
		}
		fmt.Fprintf(out, "title=%s::%s\n", property.Replace(i.name), data.Replace(strings.Join(i.lines, "\n")))
	}
	return out.Flush()
}

// GitLab returns a Code Quality report, ready to marshal.
func GitLab(r *conformance.Report, prefix string) any {
	severities := [...]string{"info", "info", "minor", "major", "critical"} // by rank
	issues := []object{}
	for _, i := range items(r, prefix) {
		issues = append(issues, object{
			"check_name": i.name, "description": strings.Join(i.lines, "; "), "fingerprint": i.fingerprint, "severity": severities[i.severity.Rank()],
			"location": object{"path": i.at.File, "lines": object{"begin": i.at.Line}},
		})
	}
	return issues
}

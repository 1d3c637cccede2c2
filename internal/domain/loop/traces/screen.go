package traces

import (
	"maps"
	"slices"
	"strings"

	"abumi/internal/adapter/trace"
	"abumi/internal/base/text"
	"abumi/internal/core/policy"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/oversight/settings"
	"abumi/internal/domain/project"
)

// Limits on one span.
const (
	maxText       = 8 << 10 // bytes of its input, and of its output
	maxLabel      = 200     // characters of its name, and of an attribute
	maxAttributes = 32
)

// What stands where a span's text would be.
const (
	noOutput = "done, with nothing to return"
	noAnswer = "no answer ever came"
	lostWork = "its process ended before it did"
	tooBusy  = "[not kept: too many calls at once]"
	withheld = "[withheld by policy]"
	erased   = "[erased with a memory]"
	leftOut  = "\n[…]\n"
)

// screen takes spans through one checkpoint. It returns a text as it may cross, given the files that it came from.
type screen func(text string, files []string) string

func saving(p *project.Project) screen {
	return through(checkpoint.For(p, "", nil), policy.Action{Checkpoint: policy.Save})
}

// leaving returns the screen for a collector, or an error if policy lets nothing go there.
func leaving(p *project.Project, address string) (screen, error) {
	post, action := checkpoint.For(p, "", nil), policy.Action{Checkpoint: policy.Egress, Endpoint: settings.Traces, Address: address}
	if verdict := post.Judge(action); !crosses(verdict) {
		return nil, &checkpoint.Refusal{Checkpoint: policy.Egress, Ruling: verdict.Ruling}
	}
	return through(post, action), nil
}

func through(post *checkpoint.Post, crossing policy.Action) screen {
	judge := func(text string, files []string) string {
		action := crossing
		action.Text, action.Reads = text, files
		if verdict := post.Judge(action); crosses(verdict) {
			return verdict.Text
		}
		return withheld
	}
	judged := map[string]string{} // most names and outputs come again and again
	return func(text string, files []string) string {
		if len(files) > 0 {
			return judge(text, files)
		}
		if _, known := judged[text]; !known {
			judged[text] = judge(text, nil)
		}
		return judged[text]
	}
}

// crosses takes a question for a refusal: nobody would want to be asked about each span.
func crosses(v policy.Verdict) bool { return v.Effect == policy.Allow || v.Effect == policy.Redact }

func (pass screen) pieces(pieces []Piece) {
	for _, piece := range pieces {
		for i := range piece.Entries {
			pass.entry(&piece.Entries[i])
		}
	}
}

// entry makes a span fit to keep or to send: screened, bounded, and with an output if it is over.
func (pass screen) entry(e *trace.Entry) {
	e.Name, e.Model = pass.label(e.Name), pass.label(e.Model)
	e.Input, e.Output, e.Error = pass.text(e.Input, e.Files), pass.text(e.Output, e.Files), pass.text(e.Error, e.Files)
	if len(e.Attributes) > 0 {
		names := slices.Sorted(maps.Keys(e.Attributes))
		attributes := map[string]string{}
		for _, name := range names[:min(len(names), maxAttributes)] {
			attributes[pass.label(name)] = pass.label(e.Attributes[name])
		}
		e.Attributes = attributes
	}
	switch {
	case e.End == 0 || strings.TrimSpace(e.Output) != "":
	case e.Error != "":
		e.Output = e.Error
	default:
		e.Output = noOutput
	}
}

func (pass screen) label(s string) string { return text.Clip(text.Line(pass.text(s, nil)), maxLabel) }

func (pass screen) text(s string, files []string) string {
	if s == "" {
		return ""
	}
	one := func(s string) string {
		// A cut could leave a secret that no longer looks like one, so the last cut is well clear of the first.
		const margin = 8 << 10
		if len(s) <= maxText+2*margin {
			return ends(pass(s, files), maxText)
		}
		head, tail := pass(s[:maxText/2+margin], files), pass(s[len(s)-maxText/2-margin:], files)
		if head == withheld || tail == withheld {
			return withheld
		}
		return ends(head[:max(0, len(head)-margin)]+leftOut+tail[min(len(tail), margin):], maxText)
	}
	return strings.ToValidUTF8(one(withoutSource(s, one)), "")
}

// ends keeps the start and the end of a text that has more than size bytes.
func ends(s string, size int) string {
	if len(s) <= size {
		return s
	}
	half := (size - len(leftOut)) / 2
	return s[:half] + leftOut + s[len(s)-half:]
}

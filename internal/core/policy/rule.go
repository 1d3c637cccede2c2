package policy

import (
	"regexp"
	"slices"
	"strings"

	"abumi/internal/base/secret"
	"abumi/internal/base/text"
)

// The kinds of endpoint.
const (
	local    = "local"
	external = "external"
)

type rule struct {
	Ruling
	match  match
	unless []match
}

// match is a compiled [Match]. Its names are in lower case.
type match struct {
	at                       []Checkpoint
	agents, tools, endpoints []string
	commands                 []commandPattern
	reads, writes            []pathPattern
	texts                    []*regexp.Regexp
}

// hit is the part of an action that a rule covers.
type hit struct {
	calls         []Call
	reads, writes []string
	parts         []secret.Match
	unsure        bool // no call is known to match, and some may
}

// judge returns the rule's ruling and the parts of the text that it covers, or nothing if it does not apply.
func (r rule) judge(f Facts) (Ruling, []secret.Match) {
	h, ok := r.match.find(f)
	for i := 0; ok && i < len(r.unless); i++ {
		h, ok = r.unless[i].excuse(f, h)
	}
	if !ok {
		return Ruling{}, nil
	}
	ruling := r.Ruling
	ruling.Reason = r.reason(r.match.subject(f, h))
	if h.unsure {
		ruling = ruling.inDoubt()
	}
	for i := range h.parts {
		h.parts[i].Kind = r.Rule
	}
	return ruling, h.parts
}

// concerns checks the keys for which an action has one value.
func (m match) concerns(f Facts) bool {
	kind := external
	if f.Local {
		kind = local
	}
	return (len(m.at) == 0 || slices.Contains(m.at, f.Checkpoint)) &&
		(len(m.agents) == 0 || named(m.agents, f.Agent)) &&
		(len(m.tools) == 0 || named(m.tools, f.Tool)) &&
		(len(m.endpoints) == 0 || f.Checkpoint == Egress && m.leadsTo(f.Endpoint, kind))
}

func (m match) leadsTo(endpoint, kind string) bool {
	_, short, _ := strings.Cut(endpoint, ":") // the name without its section of the settings
	return slices.ContainsFunc(m.endpoints, func(p string) bool {
		if p == local || p == external {
			return p == kind
		}
		return named([]string{p}, endpoint) || named([]string{p}, short)
	})
}

func named(patterns []string, name string) bool {
	name = strings.ToLower(name)
	return name != "" && slices.ContainsFunc(patterns, func(p string) bool { return wildcard(p, name) })
}

// find returns what the match covers. Where it says nothing of calls or paths, that is all of them.
func (m match) find(f Facts) (hit, bool) {
	if !m.concerns(f) {
		return hit{}, false
	}
	h := hit{reads: covered(m.reads, f.Reads), writes: covered(m.writes, f.Writes)}
	h.calls, h.unsure = m.findCalls(f.Calls)
	if len(m.commands) > 0 && len(h.calls) == 0 || len(m.reads) > 0 && len(h.reads) == 0 || len(m.writes) > 0 && len(h.writes) == 0 {
		return hit{}, false
	}
	for _, re := range m.texts {
		for _, at := range re.FindAllStringIndex(f.Text, -1) {
			h.parts = append(h.parts, secret.Match{Start: at[0], End: at[1]})
		}
	}
	return h, len(m.texts) == 0 || len(h.parts) > 0
}

func (m match) findCalls(calls []Call) (found []Call, unsure bool) {
	best := no
	for _, call := range calls {
		fit := no
		if len(m.commands) == 0 && !call.Passive {
			fit = yes
		}
		for _, pattern := range m.commands {
			fit = max(fit, pattern.covers(call))
		}
		if best = max(best, fit); fit != no {
			found = append(found, call)
		}
	}
	return found, best == maybe
}

// excuse applies an exception, and reports whether anything of the hit is left.
// One that speaks of text alone takes out the parts that it matches; any other must cover the whole.
func (m match) excuse(f Facts, h hit) (hit, bool) {
	all := func(patterns []pathPattern, paths []string) bool {
		return len(patterns) == 0 || len(paths) > 0 && len(covered(patterns, paths)) == len(paths)
	}
	stray := func(call Call) bool {
		return !slices.ContainsFunc(m.commands, func(p commandPattern) bool { return p.is(call) })
	}
	if !m.concerns(f) || !all(m.reads, h.reads) || !all(m.writes, h.writes) ||
		len(m.commands) > 0 && (len(h.calls) == 0 || slices.ContainsFunc(h.calls, stray)) {
		return h, true
	}
	matches := func(s string) bool {
		return slices.ContainsFunc(m.texts, func(re *regexp.Regexp) bool { return re.MatchString(s) })
	}
	switch {
	case len(m.texts) == 0:
		return h, false
	case len(h.parts) == 0:
		return h, !matches(f.Text)
	}
	h.parts = slices.DeleteFunc(h.parts, func(p secret.Match) bool { return matches(f.Text[p.Start:p.End]) })
	return h, len(h.parts) > 0
}

// subject words what was hit, without any of the action's text.
func (m match) subject(f Facts, h hit) string {
	switch {
	case len(m.commands) > 0:
		return "this call of " + text.Quote(strings.ReplaceAll(h.calls[0].Program, Unknown, "…"))
	case len(m.writes) > 0:
		return "writing " + text.Line(h.writes[0])
	case len(m.reads) > 0:
		return "reading " + text.Line(h.reads[0])
	case len(m.texts) > 0:
		return "some of this text"
	case f.Checkpoint == Egress:
		return "the endpoint " + text.Quote(f.Endpoint)
	case f.Tool != "":
		return "the tool " + text.Quote(f.Tool)
	default:
		return "this " + string(f.Checkpoint)
	}
}

// wildcard matches a pattern in which * stands for any characters.
func wildcard(pattern, s string) bool {
	first, rest, starred := strings.Cut(pattern, "*")
	s, ok := strings.CutPrefix(s, first)
	if !ok || !starred {
		return ok && s == ""
	}
	for {
		part, more, starred := strings.Cut(rest, "*")
		if !starred {
			return strings.HasSuffix(s, part)
		}
		if _, s, ok = strings.Cut(s, part); !ok {
			return false
		}
		rest = more
	}
}

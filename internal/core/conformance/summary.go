package conformance

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"abumi/internal/base/cachefile"
	"abumi/internal/core/rule"
	"abumi/internal/core/tree"
)

// A summary lets a write be judged for cycles and chains without scanning the
// project. It is a file in the cache that says where to look, and no more: every
// import of a cycle or a chain is confirmed against its file before that is reported.
//
// What it can do is miss an import that was added behind abumi's back. So it
// is trusted only for a while, and only where scanning would be slow.
type summary string

const (
	// linkSummary has each link among elements or folders, with one file that makes
	// it. A whole scan writes it, and a write that makes a new link appends that.
	linkSummary summary = "links"
	// reachSummary has the files from which a transitive rule's ends can be reached.
	// The first write that needs it makes it; a whole check, or a write that adds to it, drops it.
	reachSummary summary = "reach"

	summaryLifetime = 10 * time.Minute
	summaryMinFiles = 200
)

// lead is one line of a summary.
type lead struct {
	rule     int
	from, to string
	file     string
	proposed bool // by a write, which may never have landed
}

// coarse returns the rules against cycles among elements or folders, which the summary serves.
func (e *engine) coarse() (rules ruleSet) {
	for i := range e.cycles.all() {
		if !e.record.Rules[i].Check.(rule.CycleCheck).AmongFiles() {
			rules = rules.with(i)
		}
	}
	return rules
}

// summaryHeader tells records apart that could divide the same code differently.
// It has the stamp of git's index too, so that no summary outlasts a checkout or a merge.
func (v *view) summaryHeader() string {
	var b []byte
	add := func(words ...string) {
		for _, word := range words {
			b = append(append(b, word...), 0)
		}
	}
	for _, element := range v.record.Model.Elements() {
		add(element.ID)
		add(element.Code...)
		add(element.Tags...)
	}
	for i, r := range v.record.Rules {
		if add(r.Name); v.cycles.has(i) || r.Transitive {
			add(r.Statement())
			for _, s := range r.Selectors {
				add(s.Text)
			}
		}
	}
	sum := fnv.New64a()
	sum.Write(b)
	return fmt.Sprintf("1 %x %x\n", sum.Sum64(), tree.StatFile(tree.IndexFile(v.tree)))
}

func (v *view) summaryFile(s summary) string {
	if v.scanner.CacheDir() == "" {
		return ""
	}
	return filepath.Join(v.scanner.CacheDir(), string(s))
}

func appendLeads(b []byte, leads []lead) []byte {
	for _, l := range leads {
		for _, field := range [...]string{strconv.Itoa(l.rule), l.from, l.to, l.file} {
			b = append(append(b, field...), 0)
		}
		if l.proposed {
			b = append(b, '?')
		}
		b = append(b, 0, '\n')
	}
	return b
}

// leadsOf returns a lead for each link that counts, under a rule that [linkSummary] serves.
func (e *engine) leadsOf(links []*link, proposed bool) (leads []lead) {
	coarse := e.coarse()
	for _, l := range links {
		if l.counts() && coarse.has(l.from.rule) {
			leads = append(leads, lead{l.from.rule, l.from.name, l.to.name, l.edge.File, proposed})
		}
	}
	return leads
}

// saveSummary stores what a scan of the whole graph has found. A summary that cannot be written is done without.
func (v *view) saveSummary(s summary, leads []lead) {
	if file := v.summaryFile(s); file == "" || len(v.graph.Files) < summaryMinFiles {
		v.dropSummary(s)
	} else {
		_ = cachefile.Write(file, appendLeads(fmt.Appendf(nil, "%d %s", v.options.Now.Unix(), v.summaryHeader()), leads))
	}
}

func (v *view) dropSummary(s summary) { _ = os.Remove(v.summaryFile(s)) } // as a rule there is none

// loadSummary reports false if there is no summary that can be trusted.
func (v *view) loadSummary(s summary) ([]lead, bool) {
	data, _ := os.ReadFile(v.summaryFile(s))
	stamp, data, _ := bytes.Cut(data, []byte(" "))
	seconds, _ := strconv.ParseInt(string(stamp), 10, 64)
	if age := v.options.Now.Sub(time.Unix(seconds, 0)); age < -time.Minute || age > summaryLifetime {
		return nil, false
	}
	rest, ok := strings.CutPrefix(string(data), v.summaryHeader())
	leads := make([]lead, 0, strings.Count(rest, "\n"))
	for ok && rest != "" {
		var fields [5]string
		for i := range fields {
			fields[i], rest, _ = strings.Cut(rest, "\x00")
		}
		n, err := strconv.Atoi(fields[0])
		leads = append(leads, lead{n, fields[1], fields[2], fields[3], fields[4] != ""})
		rest, ok = strings.CutPrefix(rest, "\n")
		ok = ok && err == nil && n >= 0 && n < len(v.record.Rules)
	}
	return leads, ok
}

// extendSummary appends to [linkSummary] in one write, so that the lines of several hooks do not mix.
func (v *view) extendSummary(leads []lead) {
	b := appendLeads(nil, leads)
	if b == nil {
		return
	}
	if f, err := os.OpenFile(v.summaryFile(linkSummary), os.O_WRONLY|os.O_APPEND, 0); err == nil {
		_, _ = f.Write(b) // a torn line makes the next reader scan afresh
		_ = f.Close()
	}
}

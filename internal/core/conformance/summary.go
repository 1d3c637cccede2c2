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

	"abumi/internal/core/graph"
	"abumi/internal/core/rule"
)

// A summary lets a write be judged for cycles among elements without scanning
// the project. It is a file in the cache that lists each link, with one file
// that makes it. A whole scan writes it, and each write that makes a new link appends that.
//
// It only says where to look. Every link of a cycle is confirmed against its
// file before the cycle is reported. What it can do is miss a link that was
// made behind abumi's back, so it is trusted only for a while, and only where scanning would be slow.
const (
	summaryName     = "links"
	summaryLifetime = 10 * time.Minute
	summaryMinFiles = 200
)

// lead is one line of the summary.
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
func (e *engine) summaryHeader() string {
	var b []byte
	add := func(words ...string) {
		for _, word := range words {
			b = append(append(b, word...), 0)
		}
	}
	for _, element := range e.record.Model.Elements() {
		add(element.ID)
		add(element.Code...)
		add(element.Tags...)
	}
	for _, r := range e.record.Rules {
		if add(r.Name); r.Kind == "acyclic" {
			add(r.Statement())
			for _, s := range r.Selectors {
				add(s.Text)
			}
		}
	}
	sum := fnv.New64a()
	sum.Write(b)
	return fmt.Sprintf("1 %x\n", sum.Sum64())
}

func (v *view) summaryFile() string {
	if v.scanner.CacheDir() == "" {
		return ""
	}
	return filepath.Join(v.scanner.CacheDir(), summaryName)
}

func appendLead(b []byte, l *link, proposed bool) []byte {
	for _, field := range [...]string{strconv.Itoa(l.from.rule), l.from.name, l.to.name, l.edge.File} {
		b = append(append(b, field...), 0)
	}
	if proposed {
		b = append(b, '?')
	}
	return append(b, 0, '\n')
}

// saveSummary stores the web of the whole graph. A summary that cannot be written is done without.
func (v *view) saveSummary(w *web) {
	file, coarse := v.summaryFile(), v.coarse()
	if file == "" || coarse == nil {
		return
	}
	if len(v.graph.Files) < summaryMinFiles {
		_ = os.Remove(file)
		return
	}
	b := []byte(v.summaryHeader())
	for _, l := range w.ordered {
		if l.counts() && coarse.has(l.from.rule) {
			b = appendLead(b, l, false)
		}
	}
	_ = graph.WriteCacheFile(file, append([]byte(strconv.FormatInt(v.options.Now.Unix(), 10)+" "), b...))
}

// loadSummary reports false if there is no summary that can be trusted.
func (v *view) loadSummary() ([]lead, bool) {
	data, _ := os.ReadFile(v.summaryFile())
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
		ok = ok && err == nil && n >= 0 && v.cycles.has(n)
	}
	return leads, ok
}

// extendSummary appends links in one write, so that the lines of several hooks do not mix.
func (v *view) extendSummary(links []*link) {
	var b []byte
	for _, l := range links {
		b = appendLead(b, l, true)
	}
	if b == nil {
		return
	}
	if f, err := os.OpenFile(v.summaryFile(), os.O_WRONLY|os.O_APPEND, 0); err == nil {
		_, _ = f.Write(b) // a torn line makes the next reader scan afresh
		_ = f.Close()
	}
}

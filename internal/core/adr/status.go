package adr

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/width"
)

// Status is where a decision stands. Only an accepted one binds.
type Status string

// The statuses. A decision that states none is accepted.
const (
	Proposed   Status = "proposed"
	Accepted   Status = "accepted"
	Rejected   Status = "rejected"
	Deprecated Status = "deprecated"
	Superseded Status = "superseded"
)

// Statuses lists the statuses in the order that a decision passes through them.
func Statuses() []Status { return []Status{Proposed, Accepted, Rejected, Deprecated, Superseded} }

// proseWords is the length from which a text with no status word is taken for
// prose about something else, and not for a status of the team's own.
const proseWords = 7

// readStatus reduces the lines of a status field or section to a status. Where
// they tell a history ("Proposed → Accepted"), the latest stage wins.
func readStatus(lines []string) Status {
	var stage Status
	var rest []string
	for _, line := range lines {
		line = strings.ToLower(width.Fold.String(plain(line)))
		if strings.HasPrefix(strings.TrimLeft(line, "-*+ "), "[ ]") {
			rest = append(rest, "unticked")
			continue
		}
		if isMenu(line) {
			line = string(Proposed)
		}
		for _, step := range stepBreak().Split(asides().ReplaceAllString(line, " "), -1) {
			phrase := words(step)
			// A later sentence that only opens with such a word is a remark: "Implemented behind a flag".
			isRemark := stage != "" && len(phrase) > 2 && !slices.Contains([]string{"by", "on", "in", "as", "since"}, phrase[1])
			if s := leadingStatus(phrase); !isRemark && slices.Index(Statuses(), s) > slices.Index(Statuses(), stage) {
				stage = s
			}
		}
		// A quote among other lines is what the template said about statuses.
		if !opensWithRelation(line) && (len(lines) == 1 || !strings.HasPrefix(line, ">")) {
			rest = append(rest, words(line)...)
		}
	}
	if stage != "" {
		return stage
	}
	for i := range rest {
		if s := leadingStatus(rest[i:]); s != "" {
			return s
		}
	}
	if len(rest) == 0 || len(rest) >= proseWords {
		return Accepted
	}
	return Proposed
}

// isMenu reports whether a line still lists the template's choices: "{proposed | accepted | rejected}".
func isMenu(line string) bool {
	choices := 0
	for choice := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == '|' || r == '/' }) {
		if leadingStatus(words(choice)) != "" {
			choices++
		}
	}
	return choices >= 3
}

var (
	stepBreak = lazyRegexp(`→|-+>|=>|[;,、]|\bthen\b|\bnow\b|\blater\b`)
	asides    = lazyRegexp(`\([^()]*\)|^[-*+ ]*\[x\]`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// words splits s into runs of letters.
func words(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) })
}

// leadingStatus returns the status that a phrase opens with, or "".
func leadingStatus(phrase []string) Status {
	if len(phrase) == 0 {
		return ""
	}
	switch phrase[0] {
	case "partly", "partially", "mostly", "largely":
		if s := wordStatus(phrase[1:]); s != Proposed && s != "" {
			return Accepted // the rest of it still holds
		}
	case "not", "never", "awaiting", "needs", "until", "once", "if", "when", "be":
		return negatedStatus(phrase)
	}
	if s := wordStatus(phrase); s != "" {
		if s == Superseded && isPartial(strings.Join(phrase[:min(len(phrase), 3)], " ")) {
			return Accepted
		}
		return s
	}
	return japaneseStatus(phrase[0])
}

// negatedStatus reads phrases such as "not accepted" and "will be approved".
func negatedStatus(phrase []string) Status {
	for i := 1; i < min(len(phrase), 4); i++ {
		if wordStatus(phrase[i:]) != Accepted {
			continue
		}
		if i == 1 && (phrase[0] == "not" || phrase[0] == "never") && phrase[1] != "implemented" {
			return Rejected
		}
		return Proposed
	}
	return ""
}

func wordStatus(phrase []string) Status {
	if len(phrase) == 0 {
		return ""
	}
	switch phrase[0] {
	case "accepted", "approved", "adopted", "implemented", "active", "agreed", "decided", "done", "final", "finalized",
		"complete", "completed", "ratified", "amended", "enacted", "accept",
		"akzeptiert", "angenommen", "aceptado", "aceptada", "aceito", "accepté", "acceptée", "已接受", "已采纳", "승인", "승인됨":
		return Accepted
	case "proposed", "proposal", "draft", "drafted", "pending", "open", "wip", "rfc", "review", "discussion", "discussing",
		"undecided", "deferred", "postponed", "tbd", "provisional", "unapproved":
		return Proposed
	case "rejected", "declined", "withdrawn", "abandoned", "cancelled", "canceled", "dropped", "denied":
		return Rejected
	case "deprecated", "obsolete", "obsoleted", "retired", "archived", "reverted", "revoked", "inactive", "outdated":
		return Deprecated
	case "superseded", "superceded", "replaced": // adr-tools spells it with a c
		return Superseded
	}
	return ""
}

// japaneseStatus reads a run of Japanese. Each negative form is listed before the word that it contains.
func japaneseStatus(run string) Status {
	has := func(terms ...string) bool {
		return slices.ContainsFunc(terms, func(t string) bool { return strings.Contains(run, t) })
	}
	switch {
	case has("置換", "置き換え", "置換え") && !has("を置"):
		if has("一部", "部分") {
			return Accepted
		}
		return Superseded
	case has("一部廃止"):
		return Accepted
	case has("廃止", "非推奨", "廃棄", "失効"):
		return Deprecated
	case has("不採用", "非採用", "不承認", "非承認", "不採択", "却下", "否認", "棄却", "否決", "見送", "取り下げ", "撤回", "採用しない"):
		return Rejected
	case has("未承認", "未採用", "未決", "未確定", "待ち", "承認前", "予定", "提案", "検討", "議論", "保留", "草案", "下書き", "ドラフト", "レビュー中"):
		return Proposed
	case has("承認", "採用", "採択", "決定", "確定", "受理", "受諾", "合意", "実装済", "有効"):
		return Accepted
	}
	return ""
}

package adr

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// topic is what a heading, a field or a key of the front matter is about.
type topic uint8

const (
	otherTopic topic = iota
	titleTopic
	statusTopic
	dateTopic
	contextTopic
	decisionTopic
	designTopic // stands in for the decision where there is no such section
	consequencesTopic
	optionsTopic
	linksTopic
	metadataTopic
	elementsTopic
	filesTopic
	supersedesTopic
	supersededByTopic
	amendsTopic
	amendedByTopic
)

// topicOf reads a label, which may be numbered ("2. Status") or in two languages ("ステータス (Status)").
func topicOf(label string) topic {
	if len(label) > 120 {
		return otherTopic
	}
	label = strings.ToLower(width.Fold.String(label))
	for part := range strings.FieldsFuncSeq(label, func(r rune) bool { return strings.ContainsRune("()/|:", r) }) {
		name := strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) {
				return r
			}
			return -1
		}, part)
		if t := topicNamed(name); t != otherTopic {
			return t
		}
	}
	return otherTopic
}

func topicNamed(name string) topic {
	switch name {
	case "title", "name", "タイトル", "件名":
		return titleTopic
	case "status", "state", "currentstatus", "decisionstatus", "adrstatus", "ステータス", "状態", "状況", "estado", "statut", "状态", "상태":
		return statusTopic
	case "date", "decisiondate", "created", "日付", "決定日", "作成日":
		return dateTopic
	case "context", "contextandproblemstatement", "background", "problemstatement", "problem", "motivation",
		"コンテキスト", "コンテクスト", "背景", "文脈", "背景と課題":
		return contextTopic
	case "decision", "decisions", "decisionoutcome", "thedecision", "outcome", "決定", "決定事項", "決定内容", "意思決定", "結論":
		return decisionTopic
	case "design", "proposal", "solution", "proposedsolution", "summary", "abstract", "overview", "概要", "方針":
		return designTopic
	case "consequences", "結果", "影響", "帰結":
		return consequencesTopic
	case "consideredoptions", "optionsconsidered", "options", "alternatives", "alternativesconsidered", "consideredalternatives",
		"rejectedalternatives", "prosandconsoftheoptions", "選択肢", "検討した選択肢", "代替案", "棄却案", "棄却した代替案":
		return optionsTopic
	case "links", "related", "relateddecisions", "moreinformation", "references", "関連", "リンク":
		return linksTopic
	case "metadata", "meta", "メタデータ", "メタ情報":
		return metadataTopic
	case "elements", "element", "components":
		return elementsTopic
	case "files", "paths":
		return filesTopic
	case "supersedes", "supercedes", "replaces", "obsoletes", "置換対象": // adr-tools spells it with a c
		return supersedesTopic
	case "supersededby", "supercededby", "replacedby", "obsoletedby", "後継":
		return supersededByTopic
	case "amends", "updates", "revises", "refines", "extends", "改訂対象":
		return amendsTopic
	case "amendedby", "updatedby", "revisedby", "refinedby", "extendedby":
		return amendedByTopic
	}
	return otherTopic
}

// cutField splits "Status: Accepted" in any of its dresses: a list item, bold, a table row, an attribute.
func cutField(s string) (label, value string, ok bool) {
	s = unlisted(s)
	if strings.Contains(s, "|") {
		cells := tableCells(s)
		if len(cells) >= 2 && (s[0] == '|' || !strings.ContainsAny(strings.TrimRight(cells[0], ":*"), ":：")) {
			return cells[0], cells[1], true
		}
	}
	s = strings.TrimPrefix(s, ":")
	i := strings.IndexAny(s, ":：")
	if i < 0 {
		if rest, bold := strings.CutPrefix(s, "**"); bold {
			return strings.Cut(rest, "** ")
		}
		return "", "", false
	}
	value = strings.TrimLeft(s[i:], ":：")
	if strings.ContainsAny(s[:1], "*_") && !strings.ContainsAny(strings.TrimLeft(s[:i], "*_"), "*_") {
		value = strings.TrimLeft(value, "*_")
	}
	return s[:i], strings.TrimSpace(value), true
}

func tableCells(row string) []string {
	cells := strings.Split(strings.TrimPrefix(strings.TrimSpace(row), "|"), "|")
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}

func isTableRule(s string) bool {
	return strings.Contains(s, "|") && strings.Contains(s, "-") && strings.Trim(s, "|-: \t") == ""
}

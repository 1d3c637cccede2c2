package adr

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"

	"abumi/internal/base/yamlfile"
)

// render lays a proposal out as the style's own decisions are.
func (s *style) render(file string, p Proposal) string {
	blocks := slices.Concat([]string{s.titleLine(file, p), s.fieldLines(p)}, s.sections(file, p))
	blocks = slices.DeleteFunc(blocks, func(b string) bool { return b == "" })
	body := strings.Join(blocks, "\n\n") + "\n"
	statesStatus := len(readDocument(file, []byte(body)).values(statusTopic)) > 0
	return s.frontMatter(file, p, statesStatus) + body
}

// renumber gives the draft's number in place of the newest decision's, if value opens with that.
func (s *style) renumber(value, file string) (string, bool) {
	old, n := readName(s.head.path), readName(file)
	num, prefix, digits, ok := cutNumber(value)
	if !ok || !old.numbered || !n.numbered || num.n != old.number.n {
		return "", false
	}
	number := strconv.Itoa(n.number.n)
	return prefix + strings.Repeat("0", max(len(digits)-len(number), 0)) + number, true
}

// title returns the proposal's title, numbered if the one that it replaces is.
func (s *style) title(like, file string, p Proposal) string {
	lead, numbered := s.renumber(like, file)
	_, rest, ok := cutTitleNumber(like, readName(s.head.path))
	if !numbered || !ok || rest == "" {
		return p.Title
	}
	_, prefix, digits, _ := cutNumber(like)
	return lead + like[len(prefix)+len(digits):len(like)-len(rest)] + p.Title
}

func (s *style) titleLine(file string, p Proposal) string {
	if s.head.title < 0 && len(s.head.meta[titleTopic]) > 0 {
		return ""
	}
	like := ""
	if s.head.title >= 0 {
		like = s.head.lines[s.head.title].text
	}
	return headingLine(file, 1, escapeInline(s.title(like, file, p)))
}

func headingLine(file string, level int, title string) string {
	switch {
	case isASCIIDoc(file):
		return strings.Repeat("=", level) + " " + title
	case strings.EqualFold(path.Ext(file), ".rst"):
		return title + "\n" + strings.Repeat("=-"[min(level, 2)-1:][:1], max(len(title), 3))
	}
	return strings.Repeat("#", level) + " " + title
}

// fieldLines repeats the lines under the title that give the status and the date, and the head of their table.
func (s *style) fieldLines(p Proposal) string {
	var out []string
	tableHead := ""
	lines := s.head.lines[s.head.title+1:]
	for i, l := range lines {
		if l.heading > 0 {
			break
		}
		if i > 0 && isTableRule(l.text) {
			tableHead = lines[i-1].text + "\n" + l.text + "\n"
		}
		label, old, ok := cutField(l.text)
		value := s.value(topicOf(label), old, p)
		if at := strings.LastIndex(l.text, old); ok && value != "" && old != "" && at >= 0 {
			if len(out) > 0 && strings.TrimSpace(lines[i-1].text) == "" {
				out = append(out, "")
			}
			out, tableHead = append(out, tableHead+strings.TrimRight(l.text[:at]+value+l.text[at+len(old):], " ")), ""
		}
	}
	return strings.Join(out, "\n")
}

// value returns the status or the date, to stand where old does. For other topics it is empty.
func (s *style) value(t topic, old string, p Proposal) string {
	switch t {
	case statusTopic:
		return s.word(p.Status, old)
	case dateTopic:
		return p.Date.Format(time.DateOnly)
	}
	return ""
}

// sections fills the outline's main sections, and adds a context and a decision where it has none.
func (s *style) sections(file string, p Proposal) []string {
	doc := s.outline
	level := 2
	if i := doc.heading(decisionTopic); i >= 0 {
		level = doc.lines[i].heading
	}
	pending := map[topic]string{contextTopic: p.Context, decisionTopic: p.Decision}
	var blocks []string
	beforeDecision := -1
	for i, l := range doc.lines {
		if l.heading != level || i == doc.title {
			continue
		}
		t := topicOf(l.text)
		if t == designTopic && doc.heading(decisionTopic) < 0 {
			t = decisionTopic
		}
		given, isPending := pending[t]
		if isPending && t == decisionTopic {
			beforeDecision = len(blocks)
		}
		delete(pending, t)
		filled := s.value(t, strings.Join(doc.under(t), " "), p) + escapeBlock(given)
		isUsual := isPending || t == consequencesTopic || t == optionsTopic
		if filled == "" && (p.Decision != "" || !s.prompts && !isUsual) {
			continue
		}
		if filled == "" && s.prompts {
			filled = prompt(file, section(doc.lines, i))
		}
		blocks = append(blocks, headingLine(file, level, l.text), filled)
	}
	titles := map[topic]string{contextTopic: "Context", decisionTopic: "Decision"}
	if s.isJapanese() {
		titles = map[topic]string{contextTopic: "背景", decisionTopic: "決定"}
	}
	for _, t := range []topic{contextTopic, decisionTopic} {
		if given, missing := pending[t]; missing && (given != "" || p.Decision == "" && !s.prompts) {
			at := len(blocks)
			if beforeDecision >= 0 {
				at = beforeDecision
			}
			blocks = slices.Insert(blocks, at, headingLine(file, level, titles[t]), escapeBlock(given))
		}
	}
	return blocks
}

// prompt turns a template's text into a comment, so that it guides the author and says nothing if left.
func prompt(file string, lines []line) string {
	var b strings.Builder
	for _, l := range lines {
		if l.heading > 0 {
			l.text = headingLine(file, l.heading, l.text)
		}
		if s := strings.TrimRight(l.text, " "); s != "" || !strings.HasSuffix(b.String(), "\n\n") {
			b.WriteString(strings.ReplaceAll(s, "-->", "->") + "\n")
		}
	}
	s := strings.TrimSpace(b.String())
	if s == "" || headingLine(file, 1, "")[0] != '#' {
		return ""
	}
	return "<!--\n" + s + "\n-->"
}

// frontMatter keeps the keys that it can fill, and those that the last two decisions agree on.
func (s *style) frontMatter(file string, p Proposal, statesStatus bool) string {
	out := yamlfile.Mapping()
	shared := frontPairs(s.previous)
	for _, pair := range frontPairs(s.head) {
		key, old := pair[0].Value, pair[1]
		t := topicOf(key)
		value := &yaml.Node{Kind: yaml.ScalarNode, Style: old.Style & yaml.DoubleQuotedStyle, Value: s.value(t, old.Value, p)}
		number, isNumber := s.renumber(old.Value, file)
		switch {
		case t == titleTopic:
			value.Tag, value.Value = "!!str", s.title(old.Value, file, p)
		case t != otherTopic:
			statesStatus = statesStatus || t == statusTopic
		case isNumber && isDigit(old.Value[len(old.Value)-1]):
			value.Value = number
		case old.Tag == "!!bool":
			value.Value = "false" // "rules: true" promises a file that the draft does not have
		case slices.ContainsFunc(shared, func(o [2]*yaml.Node) bool { return o[0].Value == key && o[1].Value == old.Value }):
			value.Value = old.Value
		}
		if value.Value != "" {
			out.Content = append(out.Content, yamlfile.String(key), value)
		}
	}
	if !statesStatus {
		yamlfile.Put(out, "status", yamlfile.String(s.word(p.Status, "")))
	}
	yamlfile.Put(out, "elements", yamlfile.Strings(p.Elements))
	if len(out.Content) == 0 {
		return ""
	}
	data, _ := yamlfile.Format(out) // if this fails, the draft does not read back
	return "---\n" + string(data) + "---\n"
}

func frontPairs(doc *document) [][2]*yaml.Node {
	var root yaml.Node
	if doc == nil || yaml.Unmarshal([]byte(doc.front), &root) != nil || len(root.Content) == 0 || root.Content[0].Kind != yaml.MappingNode {
		return nil
	}
	var pairs [][2]*yaml.Node
	for pair := range slices.Chunk(root.Content[0].Content, 2) {
		pairs = append(pairs, [2]*yaml.Node(pair))
	}
	return pairs
}

var inlineMark = lazyRegexp("`[^`]*`|[\\\\\\[\\]<*~]|#$|!--")

// escapeInline keeps a title from being read as markup, but for its code spans.
func escapeInline(title string) string {
	return inlineMark().ReplaceAllStringFunc(title, func(m string) string {
		if m[0] == '`' {
			return m
		}
		return `\` + m
	})
}

// escapeBlock keeps given text inside its section: it can start no heading, comment or open code block.
func escapeBlock(s string) string {
	s = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, s)
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(s, "<!--", "&lt;!--")), "\n")
	sorted := readLines(strings.Join(lines, "\n")+"\n", 1, false)
	closed := !sorted[len(sorted)-1].code
	for i, l := range lines {
		trimmed := strings.TrimSpace(l)
		if (!sorted[i].code || !closed) && trimmed != "" && (strings.ContainsAny(trimmed[:1], "#=") || isRule(trimmed) || opensFence(trimmed, false) != "") {
			lines[i] = `\` + trimmed
		}
	}
	return strings.Join(lines, "\n")
}

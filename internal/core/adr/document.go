package adr

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"abumi/internal/base/text"
)

// document is a file, or one decision's part of it, cut into what the formats have in common.
type document struct {
	path   string
	front  string // the front matter with its fences
	body   string
	lines  []line
	title  int                // the index of the title in lines, or -1
	meta   map[topic][]string // from the front matter
	fields map[topic][]string // from labelled lines and tables above the first section
}

func readDocument(file string, data []byte) *document {
	content := strings.ReplaceAll(strings.ReplaceAll(string(text.Decode(data)), "\r\n", "\n"), "\r", "\n")
	front, meta := readFrontMatter(content)
	body := content[len(front):]
	doc := &document{path: file, front: front, body: body, meta: meta}
	doc.index(readLines(body, 1+strings.Count(front, "\n"), isASCIIDoc(file)))
	return doc
}

// index finds the title and the fields among lines.
func (doc *document) index(lines []line) {
	doc.lines, doc.fields = lines, map[topic][]string{}
	doc.title = slices.IndexFunc(lines, func(l line) bool { return l.heading > 0 })
	if doc.title >= 0 && isSectionHeading(lines[doc.title:]) {
		doc.title = -1
	}
	for i, l := range lines {
		if l.heading > 0 && i != doc.title {
			label, value, ok := cutField(l.text)
			if t := topicOf(label); ok && value != "" && (t == statusTopic || t == dateTopic) {
				doc.addField(t, value)
			} else if t := topicOf(l.text); t != metadataTopic && t != statusTopic && t != dateTopic && t != titleTopic {
				return
			}
		} else if !l.code && l.heading == 0 {
			doc.readField(i)
		}
	}
}

// isSectionHeading reports whether the heading that opens lines is one of several such as "Context", and no title.
func isSectionHeading(lines []line) bool {
	first := lines[0]
	return topicOf(first.text) != otherTopic && !strings.ContainsAny(first.text, ":：/") &&
		(first.heading > 1 || slices.ContainsFunc(lines[1:], func(l line) bool { return l.heading == 1 }))
}

func (doc *document) readField(i int) {
	s := doc.lines[i].text
	// A table may run across, with the labels in its head and the values in its one row.
	if i+2 < len(doc.lines) && isTableRule(doc.lines[i+1].text) {
		labels, values := tableCells(s), tableCells(doc.lines[i+2].text)
		if topicOf(values[0]) == otherTopic && slices.ContainsFunc(labels, func(l string) bool { return topicOf(l) == statusTopic }) &&
			(topicOf(labels[0]) != statusTopic || readsAsStatus(values[0])) {
			for j := range min(len(labels), len(values)) {
				doc.addField(topicOf(labels[j]), values[j])
			}
			return
		}
	}
	if label, value, ok := cutField(s); ok {
		doc.addField(topicOf(label), value)
	}
}

func readsAsStatus(s string) bool { return leadingStatus(words(strings.ToLower(plain(s)))) != "" }

func (doc *document) addField(t topic, value string) {
	if t != otherTopic && value != "" {
		doc.fields[t] = append(doc.fields[t], value)
	}
}

// heading returns the index of the first section on a topic, or -1.
func (doc *document) heading(t topic) int {
	for i, l := range doc.lines {
		if l.heading > 0 && i != doc.title && topicOf(l.text) == t {
			return i
		}
	}
	return -1
}

// under returns the text between the heading on a topic and the next heading.
func (doc *document) under(t topic) []string {
	i := doc.heading(t)
	if i < 0 {
		return nil
	}
	var texts []string
	for _, l := range doc.lines[i+1:] {
		if l.heading > 0 {
			break
		}
		if s := strings.TrimSpace(l.text); s != "" && !l.code && !isRule(s) {
			texts = append(texts, s)
		}
	}
	return texts
}

// values returns what the decision says on a topic, from the first place that says anything.
func (doc *document) values(t topic) []string {
	if v := doc.meta[t]; len(v) > 0 {
		return v
	}
	if v := doc.fields[t]; len(v) > 0 {
		return v
	}
	return doc.under(t)
}

// readFrontMatter returns the YAML or TOML block that opens content, and its values by topic.
func readFrontMatter(content string) (front string, meta map[topic][]string) {
	meta = map[topic][]string{}
	opening, rest, _ := strings.Cut(strings.TrimLeft(content, " \t\n"), "\n")
	fence := strings.TrimSpace(opening)
	if fence != "---" && fence != "+++" {
		return "", meta
	}
	size := 0
	for l := range strings.Lines(rest) {
		if closing := strings.TrimSpace(l); closing == fence || closing == "..." {
			readMeta(rest[:size], fence, meta)
			return content[:len(content)-len(rest)+size+len(l)], meta
		}
		size += len(l)
	}
	return "", meta
}

func readMeta(block, fence string, meta map[topic][]string) {
	add := func(key, value string) {
		if t := topicOf(key); t != otherTopic && value != "" {
			meta[t] = append(meta[t], value)
		}
	}
	if fence == "+++" {
		if block = tomlAsYAML(block); block == "" {
			return
		}
	}
	var root yaml.Node
	if yaml.Unmarshal([]byte(block), &root) != nil || len(root.Content) == 0 || root.Content[0].Kind != yaml.MappingNode {
		// Front matter is often not quite YAML ("title: Use X: why"). Its status still counts.
		for l := range strings.Lines(block) {
			if key, value, ok := strings.Cut(l, ":"); ok && !strings.HasPrefix(strings.TrimSpace(l), "#") {
				add(key, strings.Trim(value, " \t\n\"'"))
			}
		}
		return
	}
	for pair := range slices.Chunk(root.Content[0].Content, 2) {
		items := []*yaml.Node{pair[1]}
		if pair[1].Kind == yaml.SequenceNode {
			items = pair[1].Content
		}
		for _, item := range items {
			if item.Kind == yaml.ScalarNode && item.Tag != "!!null" {
				add(pair[0].Value, strings.TrimSpace(item.Value))
			}
		}
	}
}

func tomlAsYAML(block string) string {
	var values map[string]any
	if toml.Unmarshal([]byte(block), &values) != nil {
		return ""
	}
	out, _ := yaml.Marshal(values) // whatever TOML holds, YAML can
	return string(out)
}

package vault

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/base/yamlfile"
)

// The properties that a person can edit.
const (
	keyTitle    = "title"
	keyKind     = "kind"
	keyElements = "elements"
	keyKeywords = "keywords"
)

// The properties that a sync writes for the reader. Changing them changes nothing.
const (
	ownPrefix = "abumi-"
	keyID     = ownPrefix + "id"
	keyPage   = ownPrefix + "shows"
)

// note is what a Markdown file says.
type note struct {
	own    map[string][]string // the properties that a sync reads or writes, by their keys
	others []*yaml.Node        // the rest, as keys and values in turn
	body   string
	crlf   bool
}

func (n note) get(key string) string { return strings.Join(n.own[key], ", ") }

// gist is a hash of what a person can edit.
func (n note) gist() string {
	return fingerprint(n.get(keyTitle), strings.ToLower(n.get(keyKind)), n.own[keyElements], n.own[keyKeywords], n.body)
}

// whole is a hash of all that a sync writes, however it is laid out.
func (n note) whole() string { return fingerprint(n.own, n.body) }

func parseNote(path string, data []byte, mistakes *diag.List) note {
	content := string(text.Decode(data))
	n := note{own: map[string][]string{}, crlf: strings.Contains(content, "\r\n")}
	if !utf8.ValidString(content) || strings.ContainsRune(content, 0) {
		mistakes.Add(diag.Place{File: path}, "the note is not UTF-8 text, or holds a NUL byte", "save it as UTF-8")
		return n
	}
	content = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)
	front, body := splitFront(content)
	// The blank line stands for the fence, so that a mistake has the line of the file.
	switch properties := yamlfile.Parse(path, []byte("\n"+front), mistakes); {
	case properties == nil && !strings.HasPrefix(strings.TrimSpace(front), "#"):
	case properties != nil && properties.Kind == yaml.MappingNode:
		n.take(properties)
	default: // text between two rules
		body = content
	}
	n.body = trimBody(body)
	return n
}

func trimBody(body string) string { return strings.TrimRight(strings.TrimLeft(body, "\n"), " \t\n") }

func splitFront(content string) (front, body string) {
	first, rest, _ := strings.Cut(strings.TrimLeft(content, " \t\n"), "\n")
	if strings.TrimSpace(first) != "---" {
		return "", content
	}
	end := 0
	for line := range strings.Lines(rest) {
		if fence := strings.TrimRight(line, " \t\n"); fence == "---" || fence == "..." {
			return rest[:end], rest[end+len(line):]
		}
		end += len(line)
	}
	return "", content
}

func (n *note) take(properties *yaml.Node) {
	for pair := range slices.Chunk(properties.Content, 2) {
		switch key := strings.ToLower(strings.TrimSpace(pair[0].Value)); {
		case key == "element", key == "keyword":
			n.add(key+"s", values(pair[1])...)
		case key == keyTitle, key == keyKind, key == keyElements, key == keyKeywords, strings.HasPrefix(key, ownPrefix):
			n.add(key, values(pair[1])...)
		default:
			n.others = append(n.others, pair...)
		}
	}
}

func (n *note) add(key string, values ...string) {
	for _, value := range values {
		if value = strings.TrimSpace(value); value != "" {
			n.own[key] = append(n.own[key], value)
		}
	}
}

// values flattens a property. A [[link]] without quotes is to YAML a list in a list.
func values(n *yaml.Node) []string {
	if n.Kind == yaml.AliasNode && n.Alias.Kind == yaml.ScalarNode {
		n = n.Alias
	}
	if n.Kind == yaml.ScalarNode && n.Tag != "!!null" {
		return []string{n.Value}
	}
	var all []string
	for _, item := range n.Content {
		all = append(all, values(item)...)
	}
	return all
}

// format returns the note's file, with the properties that a person can edit first.
// It fails rather than give one that reads back as another.
func (n note) format() ([]byte, error) {
	keys := []string{keyTitle, keyKind, keyElements, keyKeywords}
	for _, key := range slices.Sorted(maps.Keys(n.own)) {
		if strings.HasPrefix(key, ownPrefix) {
			keys = append(keys, key)
		}
	}
	properties := yamlfile.Mapping()
	for _, key := range keys {
		if key == keyElements || key == keyKeywords || len(n.own[key]) > 1 {
			yamlfile.Put(properties, key, yamlfile.Strings(n.own[key]))
		} else {
			yamlfile.Put(properties, key, yamlfile.String(n.get(key)))
		}
	}
	properties.Content = append(properties.Content, n.others...)
	front, err := yamlfile.Format(properties)
	content := "---\n" + string(front) + "---\n" + n.body + "\n"
	if n.crlf {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	var mistakes diag.List
	if again := parseNote("", []byte(content), &mistakes); err != nil || mistakes != nil || again.gist() != n.gist() {
		return nil, fault.Invalid.Errorf("its properties cannot be written back as they are: make them plain keys and values")
	}
	return []byte(content), nil
}

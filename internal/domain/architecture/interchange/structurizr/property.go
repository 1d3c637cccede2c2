package structurizr

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"
)

// The properties that carry what the DSL cannot say. Their values are lists, joined
// by commas and percent-encoded, since the DSL has no escape for a backslash.
const (
	exportProperty      = "abumi.export" // on the workspace
	idProperty          = "abumi.id"
	kindProperty        = "abumi.kind"
	nameProperty        = "abumi.name"
	descriptionProperty = "abumi.description"
	technologyProperty  = "abumi.technology"
	tagsProperty        = "abumi.tags"
	ownersProperty      = "abumi.owners"
	codeProperty        = "abumi.code"
	useProperty         = "abumi.use." // and the use's index
)

// emptyValue stands for "", which a property may not be.
const emptyValue = "%"

func (it *item) exact(property, otherwise string) string {
	return strings.Join(it.exactList(property, []string{otherwise}), ",")
}

func (it *item) exactList(property string, otherwise []string) []string {
	if value, ok := it.properties[property]; ok {
		return decodeList(value)
	}
	return otherwise
}

func encodeList(values ...string) string {
	var b strings.Builder
	for n, value := range values {
		if n > 0 {
			b.WriteByte(',')
		}
		if value == "" {
			b.WriteString(emptyValue)
		}
		for i, r := range value {
			if !strings.ContainsRune(`%,"\${}=>`, r) && unicode.IsPrint(r) && (r != ' ' || i > 0 && i < len(value)-1) {
				b.WriteRune(r)
				continue
			}
			for _, c := range []byte(string(r)) {
				fmt.Fprintf(&b, "%%%02X", c)
			}
		}
	}
	return b.String()
}

func decodeList(value string) []string {
	values := strings.Split(value, ",")
	for i, v := range values {
		values[i] = strings.TrimSpace(v)
		if decoded, err := url.PathUnescape(values[i]); err == nil || values[i] == emptyValue {
			values[i] = strings.ToValidUTF8(decoded, "\ufffd")
		}
	}
	return values
}

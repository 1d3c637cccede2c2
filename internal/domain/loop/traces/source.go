package traces

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// withoutSource rewrites a JSON text. What it would write to a file gives way to its size, and each
// string that JSON had to escape goes through pass as it really is. Other text is returned as it came.
func withoutSource(s string, pass func(string) string) string {
	if s == "" || s[0] != '{' && s[0] != '[' || !strings.Contains(s, `\`) && !namesFile(s) {
		return s
	}
	decoder := json.NewDecoder(strings.NewReader(s))
	decoder.UseNumber()
	var value any
	if decoder.Decode(&value) != nil || decoder.InputOffset() < int64(len(strings.TrimSpace(s))) {
		return s
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(strip(value, pass)) != nil {
		return s
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func namesFile(s string) bool {
	return strings.Contains(s, `path"`) || strings.Contains(s, `Path"`) || strings.Contains(s, `file"`)
}

func strip(value any, pass func(string) string) any {
	switch v := value.(type) {
	case string:
		// A model's tool call holds its arguments as JSON inside a string.
		if v = withoutSource(v, pass); strings.ContainsAny(v, "\"\\\n\r\t") {
			return pass(v)
		}
		return v
	case []any:
		for i := range v {
			v[i] = strip(v[i], pass)
		}
	case map[string]any:
		aboutFile := slices.ContainsFunc([]string{"path", "file", "file_path", "filePath", "notebook_path"}, func(key string) bool { return v[key] != nil })
		for key, member := range v {
			if size := sourceSize(key, member); aboutFile && size > 0 {
				v[key] = fmt.Sprintf("[%d bytes of source]", size)
			} else {
				v[key] = strip(member, pass)
			}
		}
	}
	return value
}

// sourceSize returns the size of a member that holds a file's text, by the names that agents' tools give to one, or else 0.
func sourceSize(key string, member any) int {
	switch strings.ToLower(strings.ReplaceAll(key, "_", "")) {
	case "content", "contents", "text", "old", "new", "oldtext", "newtext", "oldstring", "newstring", "newsource", "edits", "patch", "diff":
	default:
		return 0
	}
	if s, ok := member.(string); ok && strings.HasSuffix(s, " bytes of source]") && len(s) < 32 || member == nil {
		return 0 // a laptop has been here before the server
	}
	return len(fmt.Sprint(member))
}

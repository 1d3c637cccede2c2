package interchange

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"path"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/architecture/interchange/backstage"
	"abumi/internal/domain/architecture/interchange/flat"
	"abumi/internal/domain/architecture/interchange/likec4"
	"abumi/internal/domain/architecture/interchange/sketch"
	"abumi/internal/domain/architecture/interchange/structurizr"
)

// read tells the format by the content, since people name these files as they like.
func read(files fs.FS, name string) (format string, s *sketch.Sketch, err error) {
	if info, err := fs.Stat(files, name); err == nil && info.IsDir() {
		s, err := backstage.Read(files, backstage.Find(files, name))
		return "Backstage", s, err
	}
	data, err := sketch.ReadText(files, name)
	if err != nil {
		return "", nil, fault.Invalid.Errorf("nothing to import: %w", err)
	}
	start := bytes.TrimSpace(data)
	switch ext := strings.ToLower(path.Ext(name)); {
	case ext == ".c4" || ext == ".likec4":
		return "", nil, fault.Invalid.Errorf("%s is LikeC4 source: run `likec4 export json`, and import what that writes", name)
	case bytes.HasPrefix(start, []byte("{")) || bytes.HasPrefix(start, []byte("[")):
		return readJSON(files, name, data)
	case ext == ".dsl" || hasLine(data, "workspace ") && !hasLine(data, "apiVersion:"):
		s, err = structurizr.ReadDSL(files, name)
		return "Structurizr DSL", s, err
	case bytes.Contains(data, []byte("backstage.io/")) || hasLine(data, "kind:") && hasLine(data, "metadata:"):
		s, err = backstage.Read(files, []string{name})
		return "Backstage", s, err
	}
	return "", nil, unknownFormat(name, data)
}

func readJSON(files fs.FS, name string, data []byte) (format string, s *sketch.Sketch, err error) {
	var top map[string]json.RawMessage
	isList := bytes.TrimSpace(data)[0] == '['
	if !isList {
		if err := sketch.DecodeJSON(name, data, &top); err != nil {
			return "", nil, err
		}
	}
	switch {
	case string(top["format"]) == `"`+flat.Format+`"`:
		s, err = flat.Read(name, data)
		return "abumi JSON", s, err
	case top["model"] != nil:
		s, err = structurizr.ReadJSON(name, data)
		return "Structurizr JSON", s, err
	case isList || top["elements"] != nil:
		s, err = likec4.Read(name, data)
		return "LikeC4", s, err
	case top["apiVersion"] != nil:
		s, err = backstage.Read(files, []string{name})
		return "Backstage", s, err
	}
	return "", nil, unknownFormat(name, data)
}

func unknownFormat(name string, data []byte) error {
	first, _, _ := strings.Cut(strings.TrimSpace(string(data)), "\n")
	if first == "" {
		return fault.Invalid.Errorf("%s is empty: export it again", name)
	}
	return fault.Invalid.Errorf("%s, which starts with %s, is in no format that abumi imports: give Structurizr DSL or JSON, LikeC4's JSON export or a Backstage catalogue",
		name, text.Quote(text.Clip(first, 40)))
}

func hasLine(data []byte, prefix string) bool {
	for line := range bytes.Lines(data) {
		if line = bytes.TrimSpace(line); len(line) >= len(prefix) && strings.EqualFold(string(line[:len(prefix)]), prefix) {
			return true
		}
	}
	return false
}

package setup

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"abumi/internal/adapter/client"
	"abumi/internal/base/text"
)

// addTable appends a table to a TOML file. It puts a line break before it unless
// the file is new, which is all that removeTable needs to know.
func addTable(content []byte, e client.Entry) ([]byte, error) {
	if !bytes.HasSuffix(content, text.Decode(content)) {
		return nil, errors.New("the file is not in UTF-8")
	}
	switch settings, err := client.Settings(e.File, content); {
	case err != nil || inPlace(e, content):
		return content, err
	case settings.At(e.Path...) != nil:
		return nil, strangeServer
	case content == nil:
		return []byte(e.Text), nil
	}
	after := slices.Concat(content, []byte(withLineEndsOf(content, "\n"+e.Text)))
	if !inPlace(e, after) {
		return nil, fmt.Errorf("%s is written so that no [%s] table can follow", e.Path[0], strings.Join(e.Path, "."))
	}
	return after, nil
}

func removeTable(content []byte, e client.Entry) ([]byte, error) {
	before, err := client.Settings(e.File, content)
	if err != nil || before.At(e.Path...) == nil {
		return content, err
	}
	ours, _ := client.Settings(e.File, []byte(e.Text))
	if !covers(before, ours) {
		return nil, ownServer
	}
	after := withoutTables(content, strings.Join(e.Path, "."))
	// Lines are only a guess at TOML's structure, so make sure that nothing else went.
	settings, err := client.Settings(e.File, after)
	if err != nil || settings.At(e.Path...) != nil || others(settings, e) != others(before, e) {
		return nil, ownServer
	}
	return after, nil
}

// others encodes the settings without the entry's table, which it takes out of them.
func others(settings client.Object, e client.Entry) string {
	parent := settings.Object(e.Path[0])
	if delete(parent, e.Path[1]); len(parent) == 0 {
		delete(settings, e.Path[0])
	}
	return encode(settings)
}

// withoutTables removes the named table and those under it. Comments after a
// table's last key stay. It gives nil if the file was made for the table.
func withoutTables(content []byte, name string) []byte {
	var head, tail, comments []byte
	kept, inside := &head, false
	for line := range bytes.Lines(content) {
		trimmed := string(bytes.TrimSpace(text.Decode(line)))
		if trimmed == "" || trimmed[0] == '#' {
			comments = append(comments, line...)
			continue
		}
		if trimmed[0] == '[' {
			inside = strings.HasPrefix(trimmed, "["+name+"]") || strings.HasPrefix(trimmed, "["+name+".")
		}
		if !inside {
			*kept = append(append(*kept, comments...), line...)
		} else if kept == &head {
			head, kept = append(head, comments...), &tail
		}
		comments = nil
	}
	*kept = append(*kept, comments...)
	if shorter, ok := bytes.CutSuffix(head, []byte(withLineEndsOf(content, "\n"))); ok && (tail == nil || len(shorter) == 0 || bytes.HasSuffix(shorter, []byte("\n"))) {
		head = shorter
	}
	return append(head, tail...)
}

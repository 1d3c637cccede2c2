package client

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"abumi/internal/base/jsonfile"
	"abumi/internal/base/text"
)

// Machine is where a project's clients run.
type Machine struct {
	Root   string // the project's root
	Home   string // the user's home folder; empty if there is none
	Getenv func(string) string
}

// UserSettings reads one of a client's own files. It is in the folder that the
// variable names, or else in folder under the home. A file that cannot be read
// gives nil.
func (m Machine) UserSettings(variable, folder, file string) Object {
	if m.Home == "" && m.Getenv(variable) == "" {
		return nil
	}
	data, err := os.ReadFile(filepath.Join(cmp.Or(m.Getenv(variable), filepath.Join(m.Home, folder)), file))
	if err != nil {
		return nil
	}
	settings, _ := Settings(file, data)
	return settings
}

// Within reports whether the project is the folder, or inside it.
func (m Machine) Within(folder string) bool {
	want, err := os.Stat(folder)
	for dir := m.Root; err == nil; dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, want) {
			return true
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return false
}

// Settings decodes a client's settings: TOML, or JSON with or without comments, as the name says.
func Settings(name string, data []byte) (Object, error) {
	if len(bytes.TrimSpace(text.Decode(data))) == 0 {
		return Object{}, nil
	}
	if strings.EqualFold(filepath.Ext(name), ".toml") {
		var settings map[string]any
		err := toml.Unmarshal(text.Decode(data), &settings)
		return settings, err
	}
	if settings, err := ParseObject(data); err == nil {
		return settings, nil
	}
	f, err := jsonfile.Parse(data)
	if err != nil {
		return nil, err
	}
	return AsObject(f.Value(nil)), nil
}

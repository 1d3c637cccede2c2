package python

import (
	"bytes"
	"path"
	"strings"

	"abumi/internal/core/scan"
	"abumi/internal/core/scan/tomlfile"
)

// setting is one value in a settings file, whatever its format. A list gives one for each item.
type setting = tomlfile.Setting

// settings reads a file by its name. With an error, it returns what came before the mistake.
func settings(file string, src []byte) ([]setting, error) {
	switch name := path.Base(file); {
	case name == "setup.py":
		return setupSettings(src), nil
	case name == "Pipfile" || strings.HasSuffix(name, ".toml"):
		return tomlfile.Read(src)
	case strings.HasSuffix(name, ".cfg") || strings.HasSuffix(name, ".ini"):
		return iniSettings(src), nil
	}
	var all []setting
	for i, line := range strings.Split(string(src), "\n") {
		all = append(all, setting{Key: "requirement", Value: line, Line: i + 1})
	}
	return all, nil
}

// maxKey bounds a name that is repeated in each of its settings.
const maxKey = 300

// iniSettings gives one setting for each line of a value.
func iniSettings(src []byte) []setting {
	var all []setting
	var section, key string
	for i, line := range strings.Split(string(src), "\n") {
		value := strings.TrimSpace(line)
		switch {
		case value == "" || value[0] == '#' || value[0] == ';':
			continue
		case line[0] == '[':
			section, _, _ = strings.Cut(value[1:min(len(value), maxKey)], "]")
			continue
		case line[0] != ' ' && line[0] != '\t':
			n := strings.IndexAny(value+"=", "=:")
			key, value = section+"/"+strings.TrimSpace(value[:n]), strings.TrimSpace(value[min(n+1, len(value)):])
		}
		if value != "" {
			all = append(all, setting{Key: key, Value: value, Line: i + 1})
		}
	}
	return all
}

// setupSettings gives the literal arguments of a setup.py under the keys that setup.cfg has for them. Nothing is run.
func setupSettings(src []byte) []setting {
	var all []setting
	l, lines := lexer{src: src}, scan.NewLines(src)
	for l.next(); l.kind != end; {
		name := bytes.ToLower(l.text())
		if l.next(); !l.accept("=") {
			continue
		}
		key := setupKey(string(name))
		if l.kind == word {
			continue // computed, by a call or from a variable
		}
		for brackets, dictKey := 0, ""; key != "" && l.kind != end; {
			value, literal := l.content()
			line, _ := lines.At(l.start)
			brackets += bracket(src[l.start])
			switch l.next(); {
			case literal && l.is(":"):
				dictKey = string(value[:min(len(value), maxKey)])
			case literal && key == "options/package_dir":
				all = append(all, setting{Key: key, Value: dictKey + "=" + string(value), Line: line})
			case literal && strings.HasSuffix(key, "/"):
				all = append(all, setting{Key: key + dictKey, Value: string(value), Line: line})
			case literal:
				all = append(all, setting{Key: key, Value: string(value), Line: line})
			}
			if brackets <= 0 {
				break
			}
		}
	}
	return all
}

func setupKey(argument string) string {
	switch argument {
	case "name", "description":
		return "metadata/" + argument
	case "install_requires", "tests_require", "package_dir", "scripts":
		return "options/" + argument
	case "extras_require", "entry_points":
		return "options." + argument + "/"
	}
	return ""
}

package python

import (
	"bytes"
	"fmt"
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"abumi/internal/core/scan"
)

// setting is one value in a settings file, whatever its format. A list gives one for each item.
type setting struct {
	key   string // with its tables or section, joined by slashes: "project/dependencies"
	value string
	line  int
}

// settings reads a file by its name. With an error, it returns what came before the mistake.
func settings(file string, src []byte) ([]setting, error) {
	switch name := path.Base(file); {
	case name == "setup.py":
		return setupSettings(src), nil
	case name == "Pipfile" || strings.HasSuffix(name, ".toml"):
		return tomlSettings(src)
	case strings.HasSuffix(name, ".cfg") || strings.HasSuffix(name, ".ini"):
		return iniSettings(src), nil
	}
	var all []setting
	for i, line := range strings.Split(string(src), "\n") {
		all = append(all, setting{key: "requirement", value: line, line: i + 1})
	}
	return all, nil
}

// maxKey bounds the path to a value, so that nesting cannot make the work quadratic.
const maxKey = 300

type tomlReader struct {
	lines scan.Lines
	all   []setting
}

func tomlSettings(src []byte) ([]setting, error) {
	r := tomlReader{lines: scan.NewLines(src)}
	var p unstable.Parser
	p.Reset(src)
	for table := ""; p.NextExpression(); {
		if node := p.Expression(); node.Kind == unstable.KeyValue {
			r.value(table, node, 0)
		} else {
			table, _ = r.key("", node)
		}
	}
	if err := p.Error(); err != nil {
		return r.all, fmt.Errorf("not valid TOML: %w", err)
	}
	return r.all, nil
}

func (r *tomlReader) key(key string, node *unstable.Node) (_ string, line int) {
	for parts := node.Key(); parts.Next() && len(key) < maxKey; {
		key = strings.TrimPrefix(key+"/"+string(parts.Node().Data), "/")
		line, _ = r.lines.At(int(parts.Node().Raw.Offset))
	}
	return key, line
}

func (r *tomlReader) value(key string, node *unstable.Node, line int) {
	switch node.Kind {
	case unstable.KeyValue:
		key, line = r.key(key, node)
		r.value(key, node.Value(), line)
	case unstable.Array, unstable.InlineTable:
		for children := node.Children(); children.Next(); {
			r.value(key, children.Node(), line)
		}
	case unstable.String:
		line, _ = r.lines.At(int(node.Raw.Offset))
		fallthrough
	default:
		r.all = append(r.all, setting{key: key, value: string(node.Data), line: line})
	}
}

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
			all = append(all, setting{key: key, value: value, line: i + 1})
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
				all = append(all, setting{key, dictKey + "=" + string(value), line})
			case literal && strings.HasSuffix(key, "/"):
				all = append(all, setting{key + dictKey, string(value), line})
			case literal:
				all = append(all, setting{key, string(value), line})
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

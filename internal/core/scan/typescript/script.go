package typescript

import (
	"bytes"
	"path"
	"strings"

	"abumi/internal/core/scan"
)

// dialect is the syntax that a piece of code may use.
type dialect struct {
	jsx       bool // "<" can open an element
	types     bool // import() can be a type
	typesOnly bool // import() is always a type
}

// script is a stretch of a file that holds code.
type script struct {
	start, end int
	dialect
	tag  int    // where its <script> tag starts
	link string // the file that the tag's src names
}

// scripts returns the code in a file, in order.
func scripts(file string, src []byte) []script {
	switch ext := strings.ToLower(path.Ext(file)); ext {
	case ".vue", ".svelte":
		return scriptTags(src, 0, ext)
	case ".astro":
		front := frontMatter(src)
		return append([]script{front}, scriptTags(src, front.end, ext)...)
	default:
		d := dialectOf(strings.TrimPrefix(ext, "."))
		d.typesOnly = isDeclaration(file)
		return []script{{end: len(src), dialect: d}}
	}
}

func dialectOf(lang string) dialect {
	switch lang {
	case "ts", "mts", "cts", "typescript":
		return dialect{types: true}
	case "tsx":
		return dialect{types: true, jsx: true}
	default:
		return dialect{jsx: true}
	}
}

// frontMatter returns the code between the fences of an Astro file. Only comments may precede it.
func frontMatter(src []byte) script {
	start := skipSpace(src, 0)
	for hasPrefixAt(src, start, "<!--") {
		start = skipSpace(src, scan.Past(src, start, "-->"))
	}
	if !hasPrefixAt(src, start, "---") {
		return script{}
	}
	start += len("---")
	return script{start: start, end: scan.Index(src, start, "\n---"), dialect: dialectOf("tsx")}
}

// scriptTags returns the <script> blocks in the markup from i on.
func scriptTags(src []byte, i int, ext string) []script {
	var all []script
	for i = scan.Index(src, i, "<"); i < len(src); i = scan.Index(src, i, "<") {
		switch {
		case hasPrefixAt(src, i, "<!--"):
			i = scan.Past(src, i, "-->")
		case i+1 < len(src) && isWord(src[i+1]):
			t := readTag(src, i)
			i = t.end
			if t.name != "script" && t.name != "style" {
				continue
			}
			if !t.selfClosed {
				i = scan.Index(src, i, "</"+t.name)
			}
			if t.holdsCode() {
				all = append(all, t.script(i, ext))
			}
		default:
			i++
		}
	}
	return all
}

// tag is an opening tag of HTML, with the attributes that matter on a script.
type tag struct {
	start, end           int
	name, lang, typ, src string
	selfClosed           bool
}

func readTag(src []byte, start int) tag {
	i := nameEnd(src, start+1)
	t := tag{start: start, name: string(src[start+1 : i])}
	for i < len(src) && src[i] != '>' && src[i] != '<' {
		name := src[i:nameEnd(src, i)]
		i = skipSpace(src, i+max(len(name), 1))
		if !hasPrefixAt(src, i, "=") {
			continue
		}
		var value []byte
		value, i = attributeValue(src, skipSpace(src, i+1))
		switch string(name) {
		case "lang":
			t.lang = string(value)
		case "type":
			t.typ = string(value)
		case "src":
			t.src = string(value)
		}
	}
	t.selfClosed = hasPrefixAt(src, i-1, "/>")
	if t.end = i; hasPrefixAt(src, i, ">") {
		t.end++
	}
	return t
}

func attributeValue(src []byte, i int) (value []byte, end int) {
	if i < len(src) && (src[i] == '"' || src[i] == '\'') {
		if n := bytes.IndexByte(src[i+1:], src[i]); n >= 0 {
			return src[i+1 : i+1+n], i + n + 2
		}
	}
	for end = i; end < len(src) && !isSpace(src[end]) && src[end] != '>'; {
		end++
	}
	return src[i:end], end
}

func (t *tag) holdsCode() bool {
	return t.name == "script" && (t.typ == "" || t.typ == "module" || strings.HasSuffix(t.typ, "script"))
}

func (t *tag) script(end int, ext string) script {
	s := script{start: t.end, end: end, dialect: dialectOf(t.lang), tag: t.start}
	if ext == ".astro" {
		s.dialect = dialectOf("ts")
	}
	// Outside Vue, any other src is an address for the browser to load.
	if ext == ".vue" || isRelative(t.src) {
		s.link = t.src
	}
	return s
}

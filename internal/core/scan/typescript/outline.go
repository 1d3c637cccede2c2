package typescript

import (
	"bytes"
	"path"
	"strings"

	"abumi/internal/core/scan"
)

func outline(file string, src []byte) scan.Outline {
	var o scan.Outline
	code := bytes.Clone(src)
	lines := scan.NewLines(src)
	for _, s := range scripts(file, src) {
		spans := lex(src, s, true).spans
		o.Spans = append(o.Spans, spans...)
		blank(code, spans)
		for _, d := range declarations(code[:s.end], s.start) {
			line, column := lines.At(d.offset)
			o.Decls = append(o.Decls, scan.Decl{Name: d.name, Kind: d.kind, Line: line, Column: column})
		}
	}
	o.Doc = moduleDoc(src, o.Spans)
	o.Main = isMain(file, code, src)
	return o
}

// blank turns comments into spaces and literals into numbers, which leaves code that is simple to read.
func blank(code []byte, spans []scan.Span) {
	for _, s := range spans {
		for i := s.Start; i < s.End; i++ {
			code[i] = ' '
		}
		if !s.Comment {
			code[s.Start] = '0'
		}
	}
}

func isMain(file string, code, src []byte) bool {
	name := path.Base(file)
	return bytes.HasPrefix(src, []byte("#!")) || strings.TrimSuffix(name, path.Ext(name)) == "main" ||
		bytes.Contains(code, []byte("require.main === module")) || bytes.Contains(code, []byte("import.meta.main"))
}

// moduleDoc returns the block comment at the head of a file that is about the
// file: it says so with a tag, or no declaration follows it directly.
func moduleDoc(src []byte, spans []scan.Span) string {
	end := 0
	for _, s := range spans {
		if !s.Comment || skipSpace(src, end) != s.Start {
			break
		}
		end = s.End
		body, ok := strings.CutPrefix(string(src[s.Start:s.End]), "/**")
		if !ok {
			continue
		}
		doc, tagged := docText(strings.TrimSuffix(body, "*/"))
		next := skipSpace(src, end)
		apart := bytes.Count(src[end:next], []byte("\n")) > 1 || hasPrefixAt(src, next, "import") || hasPrefixAt(src, next, "/*")
		lower := strings.ToLower(body)
		legal := strings.Contains(lower, "copyright") || strings.Contains(lower, "license")
		if doc != "" && (tagged || apart && !legal) {
			return doc
		}
	}
	return ""
}

// docText returns the prose of a doc comment, and whether a tag says that it describes the file.
func docText(body string) (doc string, tagged bool) {
	var lines []string
	inProse := true
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line), "*"))
		switch tag, rest, _ := strings.Cut(line, " "); tag {
		case "@file", "@fileoverview", "@overview":
			tagged, inProse, line = true, true, rest
		case "@packageDocumentation", "@module":
			tagged, inProse, line = true, true, ""
		default:
			inProse = inProse && !strings.HasPrefix(tag, "@")
		}
		if inProse {
			lines = append(lines, line)
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n")), tagged
}

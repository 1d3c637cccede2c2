package python

import (
	"bytes"

	"abumi/internal/core/scan"
)

func read(file string, src []byte) scan.Facts {
	r := reader{lines: scan.NewLines(src)}
	for _, c := range chunks(file, src) {
		r.chunk, r.lexer, r.blocks, r.brackets = c, lexer{src: c.code}, nil, 0
		r.run()
	}
	return scan.Facts{Imports: r.imports}
}

// reader finds imports. It searches for the words that matter and makes tokens
// only of the lines that hold one; between them it just follows strings and comments.
type reader struct {
	lexer
	chunk   chunk
	lines   scan.Lines
	imports []scan.Import

	indent   int     // of the present line
	brackets int     // open on it
	blocks   []block // the open branches that depend on TYPE_CHECKING, outermost first

	// Other names that the file gives to TYPE_CHECKING and import_module. With any, no line can be passed over.
	flagNames, callNames []string
}

func (r *reader) run() {
	nextImport, nextFlag := -1, -1
	for r.end < len(r.src) {
		if len(r.blocks)+len(r.flagNames)+len(r.callNames) == 0 {
			if nextImport < r.end {
				nextImport = scan.Index(r.src, r.end, "mport") // a rarer first letter makes a faster search
			}
			if nextImport == len(r.src) {
				return
			}
			if nextFlag < r.end {
				nextFlag = scan.Index(r.src[:nextImport], r.end, flag)
			}
			target := min(nextImport, nextFlag)
			r.brackets = 0
			if r.skipTo(statementStart(r.src, r.end, target)); r.end > target {
				continue
			}
		}
		r.line()
	}
}

// maxRunOn is how many lines a statement may take to get to its import or its TYPE_CHECKING.
const maxRunOn = 16

// statementStart goes back from i, no further than floor, to the start of its line or of the lines that plainly run on into it.
func statementStart(src []byte, floor, i int) int {
	for lines := 1; ; lines++ {
		for i > floor && !isBreak(src[i-1]) {
			i--
		}
		before := bytes.TrimSuffix(bytes.TrimSuffix(src[floor:i], []byte("\n")), []byte("\r"))
		if lines == maxRunOn || !bytes.HasSuffix(before, []byte(`\`)) && !bytes.HasSuffix(before, []byte("(")) {
			return i
		}
		i = floor + len(before)
	}
}

// line reads tokens up to and with the next line break.
func (r *reader) line() {
	start := r.end
	if r.next(); r.kind == newline || r.kind == end {
		return
	}
	if r.is("import") || r.is("from") {
		r.brackets = 0 // any that are open were never closed
	}
	if r.brackets == 0 && (start == 0 || isBreak(r.src[start-1])) {
		r.indent = r.start - start
		r.closeBlocks()
	}
	for atStart := true; r.kind != newline && r.kind != end; {
		if atStart && r.statement() {
			atStart = false
			continue
		}
		atStart = r.is(";") || r.is(":") || atStart && r.is("lazy")
		if r.kind == word && r.callsImport() {
			r.call()
		} else if r.kind == mark {
			r.brackets = max(0, r.brackets+bracket(r.src[r.start]))
		}
		r.next()
	}
}

func bracket(c byte) int {
	switch c {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

// statement reports whether it has moved past the start of one that matters.
func (r *reader) statement() bool {
	switch string(r.text()) {
	case "import":
		r.plain()
	case "from":
		r.from()
	case "if", "elif":
		r.next()
		if r.brackets == 0 {
			r.openBlock(r.lexer)
		}
	default:
		return false
	}
	return true
}

func (r *reader) add(imp scan.Import, offset int) {
	imp.Line, imp.Column = r.lines.At(r.chunk.inFile(offset))
	if r.typeOnly() {
		imp.Kind = scan.Type
	}
	r.imports = append(r.imports, imp)
}

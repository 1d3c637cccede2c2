// Package curly splits Java, Kotlin, C# and Rust into tokens and pairs their brackets.
//
// It accepts any bytes. Tokens are addressed by index, and an index outside the
// file is a token of kind None, so readers look ahead and behind without checks.
package curly

import (
	"slices"
	"strings"
	"sync"

	"abumi/internal/core/scan"
)

// Dialect selects the rules for comments, literals and keywords.
type Dialect uint8

// The dialects.
const (
	Java Dialect = iota
	Kotlin
	CSharp
	Rust
)

// Kind is a token's class. A single punctuation mark is its own kind, such as '{'.
type Kind uint8

// The kinds that are not a single punctuation mark.
const (
	None     Kind = iota
	Ident         // a name, without the marks that escape a keyword
	Keyword       // a reserved word; a contextual keyword is an Ident
	String        // a string or character, or the text between two holes of a template
	Number        // also a Rust lifetime and an overlong name: a word that refers to nothing
	Colons        // ::
	Arrow         // ->
	FatArrow      // =>
	Dots          // .. or ...
	Operator      // == != <= && || ??
)

// Limits that keep time and memory in proportion to the input.
const (
	MaxDepth  = 32  // nested templates, types and modules, and segments of a name
	maxName   = 512 // bytes in a name
	lookahead = 256 // tokens searched for the end of a construct
)

type token struct {
	start, end int32
	pair       int32 // for a bracket, its partner
	up         int32 // the innermost open bracket, or -1
	kind       Kind
}

// File is a tokenized source file.
type File struct {
	src      string
	dialect  Dialect
	lines    scan.Lines
	tokens   []token
	comments []scan.Span
	decls    []decl
}

// files recycles token buffers, which would otherwise be most of a scan's garbage.
var files sync.Pool

// Scan tokenizes src. Close the file once its tokens are no longer needed.
func Scan(d Dialect, src []byte) *File {
	f, ok := files.Get().(*File)
	if !ok {
		f = new(File)
	}
	*f = File{src: string(src), dialect: d, lines: scan.NewLines(src), tokens: f.tokens[:0], comments: f.comments[:0], decls: f.decls[:0]}
	if len(src) > 1<<20 { // growing by steps would take several times the most that can be needed
		f.tokens = slices.Grow(f.tokens, len(src))
	}
	(&lexer{File: f}).code()
	f.pairBrackets()
	return f
}

// Close ends the use of f.
func (f *File) Close() {
	f.src, f.lines = "", scan.Lines{}
	files.Put(f)
}

// Len returns the number of tokens.
func (f *File) Len() int { return len(f.tokens) }

// Kind returns the class of token i.
func (f *File) Kind(i int) Kind {
	if uint(i) >= uint(len(f.tokens)) {
		return None
	}
	return f.tokens[i].kind
}

// Text returns token i as written. It shares memory with the whole source.
func (f *File) Text(i int) string {
	if uint(i) >= uint(len(f.tokens)) {
		return ""
	}
	return f.src[f.tokens[i].start:f.tokens[i].end]
}

// Word reports whether token i is the reserved word.
func (f *File) Word(i int, word string) bool { return f.Kind(i) == Keyword && f.Text(i) == word }

// Up returns the innermost bracket that is open at token i, or -1.
func (f *File) Up(i int) int {
	if uint(i) >= uint(len(f.tokens)) {
		return -1
	}
	return int(f.tokens[i].up)
}

// Pair returns the partner of bracket i, and i itself for any other token.
// A bracket that is never closed ends with what encloses it, and bracket -1 with the file.
func (f *File) Pair(i int) int {
	if uint(i) >= uint(len(f.tokens)) {
		return len(f.tokens)
	}
	return int(f.tokens[i].pair)
}

// Next returns the token after i, stepping over a bracket's content.
func (f *File) Next(i int) int { return max(f.Pair(i), i) + 1 }

// Touches reports whether no space parts token i from the one before.
func (f *File) Touches(i int) bool {
	return i > 0 && i < len(f.tokens) && f.tokens[i-1].end == f.tokens[i].start
}

// StartsLine reports whether token i is the first of its line.
func (f *File) StartsLine(i int) bool {
	return i <= 0 || i >= len(f.tokens) || strings.IndexByte(f.src[f.tokens[i-1].end:f.tokens[i].start], '\n') >= 0
}

// Import returns a reference that stands at token i and shares no memory with the source.
func (f *File) Import(i int, spec string, form uint8) scan.Import {
	line, column := f.place(i)
	return scan.Import{Spec: strings.Clone(spec), Line: line, Column: column, Kind: scan.Static, Form: form}
}

// Line returns the line on which token i starts.
func (f *File) Line(i int) int {
	line, _ := f.place(i)
	return line
}

func (f *File) place(i int) (line, column int) { return f.lines.At(int(f.tokens[i].start)) }

// pairBrackets trusts braces over other brackets, so that a half-written call spoils one block at most.
func (f *File) pairBrackets() {
	open, braces := int32(-1), 0
	for i := range f.tokens {
		t, at := &f.tokens[i], int32(i)
		t.up, t.pair = open, at
		switch t.kind {
		case '{':
			braces++
			fallthrough
		case '(', '[':
			t.pair, open = int32(len(f.tokens)), at
		case '}':
			if braces == 0 {
				continue
			}
			for braces--; f.tokens[open].kind != '{'; open = f.tokens[open].up {
				f.tokens[open].pair = at - 1
			}
			fallthrough
		case ')', ']':
			if open >= 0 && (t.kind == '}' || f.tokens[open].kind != '{') {
				f.tokens[open].pair, t.pair = at, open
				open = f.tokens[open].up
				t.up = open
			}
		}
	}
}

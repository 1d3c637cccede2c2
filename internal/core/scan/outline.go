package scan

// Outline is the shape of a source file beyond its imports.
type Outline struct {
	Spans []Span      // every comment and string literal, in order, none overlapping
	Decls []Decl      // the types and functions that it declares, in order
	Doc   string      // the comment or docstring that describes its package or module, without comment marks
	Tests []LineRange // the parts that only tests compile, in order, where a language keeps tests among other code
	Main  bool        // a program starts here
}

// Span is a comment or a string literal, by byte offset, with its delimiters.
type Span struct {
	Start, End int
	Comment    bool
}

// LineRange is the lines from First to Last, both included.
type LineRange struct{ First, Last int }

// DeclKind tells types from functions.
type DeclKind string

// The kinds of declaration.
const (
	TypeDecl DeclKind = "type"     // a class, struct, interface, enum, trait or alias
	FuncDecl DeclKind = "function" // a function or method
)

// Decl is a declared name.
type Decl struct {
	Name   string
	Kind   DeclKind
	Line   int
	Column int
}

package typescript

import (
	"bytes"

	"abumi/internal/core/scan"
)

// declared is a name at its offset in the file.
type declared struct {
	name   string
	offset int
	kind   scan.DeclKind
}

// maxLookahead bounds the tokens read to tell an arrow function from another value.
const maxLookahead = 400

// outliner finds declarations in code whose comments and literals are blanked.
type outliner struct {
	tokens
	previous tokens
	found    []declared

	depth      int   // of brackets of all kinds
	classHead  int   // the depth of the class whose body has yet to open, or -1
	classAngle int   // the "<" that are open in that head
	bodies     []int // the depth inside each open class body
}

func declarations(code []byte, start int) []declared {
	o := outliner{tokens: tokensAt(code, start), previous: tokens{src: code}, classHead: -1}
	for ; !o.done(); o.next() {
		switch {
		case !o.isWord():
			o.punctuation()
		case o.previous.is("."):
		case o.inClassBody():
			o.member()
		default:
			o.statement()
		}
		o.previous = o.tokens
	}
	return o.found
}

func (o *outliner) inClassBody() bool {
	return len(o.bodies) > 0 && o.bodies[len(o.bodies)-1] == o.depth
}

func (o *outliner) punctuation() {
	switch o.src[o.start] {
	case '<':
		o.classAngle++
	case '>':
		if !o.previous.is("=") {
			o.classAngle--
		}
	case '{':
		if o.depth == o.classHead && o.classAngle <= 0 {
			o.bodies, o.classHead = append(o.bodies, o.depth+1), -1
		}
		o.depth++
	case '(', '[':
		o.depth++
	case '}', ')', ']':
		if o.inClassBody() {
			o.bodies = o.bodies[:len(o.bodies)-1]
		}
		o.depth--
	}
}

// statement records what the current word declares, if it is a keyword that does.
func (o *outliner) statement() {
	name := o.peek()
	switch string(o.text()) {
	case "class":
		if name.isWord() || name.is("{") {
			o.classHead, o.classAngle = o.depth, 0
		}
		if !name.is("extends") && !name.is("implements") {
			o.declare(name, scan.TypeDecl)
		}
	case "interface", "enum":
		if after := name.peek(); after.is("{") || after.is("<") || after.is("extends") {
			o.declare(name, scan.TypeDecl)
		}
	case "type":
		if after := name.peek(); !o.previous.is("import") && (after.is("=") || after.is("<")) {
			o.declare(name, scan.TypeDecl)
		}
	case "function":
		name.take("*")
		o.declare(name, scan.FuncDecl)
	case "const", "let", "var":
		if holdsFunction(name.peek()) {
			o.declare(name, scan.FuncDecl)
		}
	}
}

// member records the current word if it names a method, or a field that holds a function.
func (o *outliner) member() {
	if !o.startsMember() || o.is("constructor") {
		return
	}
	after := o.peek()
	after.take("?")
	if after.is("(") || after.is("<") || holdsFunction(after) {
		o.declare(&o.tokens, scan.FuncDecl)
	}
}

// startsMember tells a member's name from a word in a type, an initialiser or a decorator.
func (o *outliner) startsMember() bool {
	switch string(o.previous.text()) {
	case "{", "}", ";", "#", "*", "static", "async", "get", "set", "public", "private", "protected", "abstract", "override", "readonly":
		return !o.is("async") || !o.peek().is("(")
	}
	ended := o.previous.isWord() && !o.previous.is("new") || o.previous.is(")") || o.previous.is("]") ||
		o.previous.is(">") && byteAt(o.src, o.previous.start-1) != '='
	return ended && bytes.IndexByte(o.src[o.previous.end:o.start], '\n') >= 0
}

func (o *outliner) declare(name *tokens, kind scan.DeclKind) {
	isNew := len(o.found) == 0 || o.found[len(o.found)-1].offset < name.start
	if isNew && name.isWord() && name.text()[0]-'0' >= 10 {
		o.found = append(o.found, declared{string(name.text()), name.start, kind})
	}
}

// holdsFunction reports whether the tokens after a name give it a function as its value.
func holdsFunction(t *tokens) bool {
	if t.is(":") && !skipType(t, func() bool { return t.is("=") && !atArrow(t) }) || !t.take("=") {
		return false
	}
	t.take("async")
	switch {
	case t.is("function"):
		return true
	case t.isWord():
		return atArrow(t.peek())
	case t.is("<") && !skipType(t, func() bool { return t.is("(") }), !t.is("("):
		return false
	}
	open := t.start
	if !skipType(t, func() bool { return t.start > open }) {
		return false
	}
	return atArrow(t) || t.is(":") && skipType(t, func() bool { return atArrow(t) })
}

func atArrow(t *tokens) bool { return hasPrefixAt(t.src, t.start, "=>") }

// skipType moves on until arrived holds outside all brackets, and reports whether it did within the statement.
func skipType(t *tokens, arrived func() bool) bool {
	depth := 0
	for range maxLookahead {
		switch c := byteAt(t.src, t.start); {
		case depth == 0 && arrived():
			return true
		case t.done(), depth < 0, depth == 0 && (c == ';' || t.is("const") || t.is("let")):
			return false
		case c == '(', c == '[', c == '{', c == '<':
			depth++
		case c == ')', c == ']', c == '}', c == '>' && byteAt(t.src, t.start-1) != '=':
			depth--
		}
		t.next()
	}
	return false
}

package typescript

// before returns the end of the last token ahead of i, or the start of the script.
func (l *lexer) before(i int) int {
	for i > l.start {
		if i == l.comments.end {
			return l.comments.start
		}
		n := spaceBefore(l.src, i)
		if n == 0 {
			break
		}
		i -= n
	}
	return max(i, l.start)
}

// wordBefore returns the word ahead of i and its start. The word is empty if the
// token there is something else, or the name of a property.
func (l *lexer) wordBefore(i int) (word []byte, start int) {
	end := l.before(i)
	start = wordStart(l.src, end)
	if l.isMember(start) {
		return nil, start
	}
	return l.src[start:end], start
}

// isMember reports whether the word at i names a property, as in "a.import".
func (l *lexer) isMember(i int) bool {
	end := l.before(i)
	return byteAt(l.src, i-1) == '#' || byteAt(l.src, end-1) == '.' && !hasPrefixAt(l.src, end-3, "...")
}

// expectsOperand reports whether an expression can start at i. If so, "/" opens
// a regular expression there and "<" an element; if not, they are operators.
func (l *lexer) expectsOperand(i int) bool {
	end := l.before(i)
	// TypeScript's "a!" is an operand as "a" is, while "!" ahead of an operand changes nothing.
	for end > l.start && l.src[end-1] == '!' {
		if end--; end == l.start || isSpace(l.src[end-1]) {
			return true
		}
	}
	if end == l.start {
		return true
	}
	switch c := l.src[end-1]; {
	case end == l.operandEnd, c == ']', c == '"', c == '\'', c == '`':
		return false
	case c == '+', c == '-':
		return byteAt(l.src, end-2) != c
	case c == '.':
		return hasPrefixAt(l.src, end-3, "...")
	case c == ')':
		return l.closedCondition()
	case isWord(c):
		word, _ := l.wordBefore(end)
		return takesOperand(word)
	}
	return true
}

// closedCondition reports whether the last closing parenthesis ended the head of a statement, as in "if (a)".
func (l *lexer) closedCondition() bool {
	open := &l.parens[l.openParens%uint(len(l.parens))]
	word, start := l.wordBefore(*open)
	*open = 0 // a stray ")" must not send us back there again
	if string(word) == "await" {
		word, _ = l.wordBefore(start)
	}
	switch string(word) {
	case "if", "while", "for", "with":
		return true
	}
	return false
}

func takesOperand(word []byte) bool {
	switch string(word) {
	case "return", "typeof", "instanceof", "in", "of", "new", "delete", "void", "throw",
		"case", "default", "do", "else", "yield", "await":
		return true
	}
	return false
}

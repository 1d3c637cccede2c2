package typescript

import "abumi/internal/core/scan"

// keyword reads the import that the word at i starts, if it does, and returns where the lexer goes on.
func (l *lexer) keyword(i int) int {
	end := wordEnd(l.src, i)
	if l.outlining || l.isMember(i) {
		return end
	}
	t := tokensAt(l.src, end)
	f := found{offset: i, kind: scan.Static}
	if !parseImport(&t, l.src[i], &f) {
		return end
	}
	if f.kind != scan.Dynamic {
		end = t.end // so that the require of "import a = require()" counts once
	} else if l.typesOnly || l.types && (l.followsType(i) || selectsType(&t)) {
		f.kind = scan.Type
	}
	l.found = append(l.found, f)
	return end
}

// parseImport reads what follows "import", "export" or "require", given by its initial.
func parseImport(t *tokens, initial byte, f *found) (ok bool) {
	switch {
	case initial == 'r':
		f.form = formRequire
		ok = argument(t, f) && closesCall(t)
	case initial == 'e':
		// A list or a star must come, and most exports are declarations.
		ok = (t.is("{") || t.is("*") || t.is("type")) && statement(t, f, false)
	case t.is("("), t.is("."):
		f.kind = scan.Dynamic
		if t.take(".") && !t.take("defer") && !t.take("source") {
			return false
		}
		ok = argument(t, f) && (t.is(",") || closesCall(t))
	default:
		ok = statement(t, f, true)
	}
	return ok && len(f.spec) > 0
}

// argument reads "(" and a string.
func argument(t *tokens, f *found) bool {
	if !t.take("(") || !t.quoted {
		return false
	}
	f.spec = t.content()
	t.next()
	return true
}

// closesCall reports whether the call has no more arguments, or breaks off with the file.
func closesCall(t *tokens) bool {
	t.take(",")
	return t.is(")") || t.done()
}

// followsType reports whether what stands ahead of the import() at i can only lead to a type.
func (l *lexer) followsType(i int) bool {
	end := l.before(i)
	switch c := byteAt(l.src, end-1); c {
	case '<':
		return true
	case '|', '&':
		return byteAt(l.src, end-2) != c
	case '=', ':':
		_, name := l.wordBefore(end - 1)
		word, _ := l.wordBefore(name)
		if c == '=' {
			return string(word) == "type"
		}
		return string(word) == "let" || string(word) == "const" || string(word) == "var"
	}
	switch word, _ := l.wordBefore(i); string(word) {
	case "typeof", "keyof", "extends", "as", "satisfies":
		return true
	}
	return false
}

// selectsType reports whether the import() whose specifier was just read is followed by a member that no promise has.
func selectsType(t *tokens) bool {
	for !t.take(")") { // the attributes
		if t.done() || t.is("(") {
			return false
		}
		t.next()
	}
	return t.take(".") && t.isWord() && !t.is("then") && !t.is("catch") && !t.is("finally")
}

// statement reads the rest of an import or export statement, and leaves t at its last token.
func statement(t *tokens, f *found, isImport bool) bool {
	if isImport && t.quoted {
		f.spec = t.content()
		return true
	}
	if hasTypeModifier(t) {
		f.kind = scan.Type
		t.next()
	}
	// At most "defer * as name" or "name, * as name" comes ahead of "from".
	for n := range 6 {
		switch {
		case t.is("from") && t.peek().quoted:
			t.next()
			f.spec = t.content()
			return true
		case t.take("{"):
			if onlyTypes(t) && n == 0 {
				f.kind = scan.Type
			}
			if !t.take("}") || !t.is("from") {
				return false
			}
		case isImport && n == 1 && t.take("="):
			f.form = formRequire
			return t.take("require") && argument(t, f) && t.is(")")
		case t.take("as"):
			if !t.is("from") || !t.peek().quoted {
				t.next()
			}
		case t.is("import"), t.is("export"), !t.isWord() && !t.is("*") && !t.is(","):
			return false
		default:
			t.next()
		}
	}
	return false
}

// hasTypeModifier tells "import type a from" from an import that is named type. Flow also has "import typeof".
func hasTypeModifier(t *tokens) bool {
	if !t.is("type") && !t.is("typeof") {
		return false
	}
	next := t.peek()
	return !next.is(",") && !next.is("=") && (!next.is("from") || !next.peek().quoted)
}

// onlyTypes reads a list of names up to its closing brace, and reports whether there are some and all are marked as types.
func onlyTypes(t *tokens) bool {
	names, types := 0, 0
	for {
		marked, n := t.is("type") || t.is("typeof"), 0
		for ; n < 4 && (t.isWord() || t.quoted); n++ {
			t.next()
		}
		if n > 0 {
			names++
		}
		// "type a" and "type a as b" are types; "type" and "type as b" name a value.
		if marked && n%2 == 0 {
			types++
		}
		if !t.take(",") {
			return names > 0 && names == types
		}
	}
}

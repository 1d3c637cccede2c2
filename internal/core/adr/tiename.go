package adr

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"abumi/internal/core/model"
)

// maxNameWords bounds the work at each word of a text.
const maxNameWords = 12

// nameIndex is a trie of the words in elements' names, keys and ids.
type nameIndex struct {
	next      map[string]*nameIndex
	element   *model.Element
	ambiguous bool
}

func indexNames(m *model.Model) *nameIndex {
	root := &nameIndex{}
	wholes := slices.DeleteFunc(slices.Clone(m.Roots()), func(e *model.Element) bool { return len(e.Children) == 0 })
	for _, e := range m.Elements() {
		// Every decision may name the project itself, and none is about a person's code.
		if e.Kind == model.Person || len(wholes) == 1 && e == wholes[0] {
			continue
		}
		root.add(e.Name, e)
		root.add(e.Key, e)
		root.add(e.ID, e)
	}
	return root
}

func (x *nameIndex) add(name string, e *model.Element) {
	tokens := appendTokens(nil, name)
	if len(tokens) == 0 || len(tokens) > maxNameWords {
		return
	}
	for _, t := range tokens {
		if x.next == nil {
			x.next = map[string]*nameIndex{}
		}
		if x.next[t.word] == nil {
			x.next[t.word] = &nameIndex{}
		}
		x = x.next[t.word]
	}
	x.ambiguous = x.ambiguous || x.element != nil && x.element != e
	x.element = e
}

// find returns a tie for each name in one line of text, taking the longest where they overlap.
func (x *nameIndex) find(s string, title bool) []Tie {
	if s = unstruck(s); addresses(s) != nil {
		s = address().ReplaceAllString(s, " ")
	}
	var ties []Tie
	tokens := appendTokens(make([]token, 0, 128), s) // on the stack for most lines
	for i := 0; i < len(tokens); i++ {
		e, n := x.longest(s, tokens[i:])
		if e == nil {
			continue
		}
		if usedAsName(s, tokens, i, i+n, e, title) {
			ties = append(ties, Tie{Element: e, By: ByName, Evidence: s[tokens[i].start:tokens[i+n-1].end]})
		}
		i += n - 1
	}
	return ties
}

// longest returns the element whose name opens tokens, and the name's length.
// A name does not begin or end inside an identifier: "Store" is not in "MVStore".
func (x *nameIndex) longest(s string, tokens []token) (found *model.Element, length int) {
	if tokens[0].inner {
		return nil, 0
	}
	for n, t := range tokens {
		if x = x.next[t.word]; x == nil || n > 0 && strings.Trim(s[tokens[n-1].end:t.start], " -_./") != "" {
			break
		}
		if x.element != nil && !x.ambiguous && (n+1 == len(tokens) || !tokens[n+1].inner) {
			found, length = x.element, n+1
		}
	}
	return found, length
}

func (x *nameIndex) inTitle(t Tie) bool {
	return slices.ContainsFunc(x.find(t.Decision.Title, true), func(o Tie) bool { return o.Element == t.Element })
}

// usedAsName reports whether tokens[from:to] stand for e and not for the everyday word.
func usedAsName(s string, tokens []token, from, to int, e *model.Element, title bool) bool {
	start, end := tokens[from].start, tokens[to-1].end
	written := s[start:end]
	switch {
	case utf8.RuneCountInString(written) < 2:
		return false
	case strings.HasSuffix(s[:start], "`") && strings.HasPrefix(s[end:], "`"):
		return true
	case strings.Contains(s[max(start-1, 0):min(end+1, len(s))], "/") && to-from == 1:
		return false // a part of a path, which is judged as one
	case isUnspaced([]rune(written)[0]):
		return title || utf8.RuneCountInString(written) >= 4
	case to-from > 1:
		return true
	case to < len(tokens) && isPartNoun(tokens[to].word) && strings.TrimSpace(s[end:tokens[to].start]) == "":
		return true
	case isEverydayWord(tokens[from].word):
		return false
	}
	midSentence := from > 0 && s[tokens[from-1].end:start] == " "
	return title || written == e.Name && written != strings.ToLower(written) && midSentence
}

// isPartNoun reports whether a word makes a name of the one before it: "the billing module".
func isPartNoun(word string) bool {
	switch word {
	case "package", "module", "component", "container", "layer", "service", "crate", "subsystem", "パッケージ", "モジュール", "コンポーネント", "サービス", "層":
		return true
	}
	return false
}

// isEverydayWord lists what many projects call a folder and any text about software may say.
func isEverydayWord(word string) bool {
	switch strings.TrimSuffix(word, "s") {
	case "api", "app", "application", "base", "build", "check", "client", "code", "command", "common", "component", "config", "context",
		"core", "data", "decision", "default", "doc", "error", "file", "format", "helper", "index", "internal", "lib", "library", "list",
		"main", "model", "module", "package", "project", "record", "root", "run", "script", "server", "service", "set", "shared",
		"source", "src", "state", "store", "support", "system", "test", "text", "tool", "type", "use", "user", "util", "version", "web", "work":
		return true
	}
	return false
}

// token is a word, a hump of an identifier, a run of katakana or one other Japanese character.
type token struct {
	word       string // in lower case
	start, end int
	inner      bool // it continues an identifier
}

func appendTokens(tokens []token, s string) []token {
	start, inner := -1, false
	var last rune
	for i, r := range s + " " {
		if start >= 0 && 'a' <= r && r <= 'z' && last < utf8.RuneSelf {
			last = r
			continue
		}
		inWord := isUnspaced(r) || unicode.IsLetter(r) || unicode.IsDigit(r)
		hump := 'A' <= r && r <= 'Z' && (unicode.IsLower(last) || unicode.IsUpper(last) && i+1 < len(s) && isLower(s[i+1]) && s[i+1] != 's')
		unspaced := (isUnspaced(r) || isUnspaced(last)) && (!isKatakana(r) || !isKatakana(last))
		if start >= 0 && (!inWord || hump || unspaced) {
			word := s[start:i]
			if !isUnspaced(last) {
				word = strings.ToLower(word)
			}
			tokens, start = append(tokens, token{word, start, i, inner}), -1
		}
		if start < 0 && inWord {
			start, inner = i, hump || last == '_' && len(tokens) > 0 && tokens[len(tokens)-1].end == i-1
		}
		last = r
	}
	return tokens
}

func isKatakana(r rune) bool { return 'ァ' <= r && r <= 'ヿ' }

// isUnspaced reports whether r is of a script that is written without spaces.
func isUnspaced(r rune) bool {
	return r >= 'ぁ' && r != '・' && (r <= 'ヿ' || '一' <= r && r <= '鿿' || unicode.Is(unicode.Han, r))
}

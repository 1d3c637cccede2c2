package locate

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"abumi/internal/core/model"
	"abumi/internal/core/tree"
	"abumi/internal/domain/loop/locate/code"
	"abumi/internal/domain/project"
	"abumi/internal/domain/project/search"
)

const (
	// namedFile is the evidence for a file that the task names, more than any other can gather.
	namedFile = 100
	// plainName is the evidence for an element whose name is an ordinary word, which the task has.
	plainName = 0.6
)

// addNamed finds the elements and paths that a task names.
func (t *tally) addNamed(p *project.Project, index *code.Index, task string) {
	for _, word := range wordsOf(task) {
		if !strings.ContainsAny(word, `./\`) {
			continue
		}
		if e, err := t.model.Find(word); err == nil {
			t.name(e)
		} else {
			t.addPath(p, index, word)
		}
	}
	t.addNames(task)
}

// addNames finds the elements that a task has by a name or key that no other bears.
func (t *tally) addNames(task string) {
	sentence := sentenceOf(task)
	bearers := map[string][]*model.Element{}
	var names []string
	for _, e := range t.model.Elements() {
		for _, name := range []string{e.Title(), e.Key} {
			key := strings.ToLower(name)
			if !slices.Contains(bearers[key], e) && (strings.Contains(sentence, " "+key+" ") || !isASCII(key) && strings.Contains(task, name)) {
				bearers[key], names = append(bearers[key], e), append(names, name)
			}
		}
	}
	for _, name := range names {
		found := bearers[strings.ToLower(name)]
		switch e := found[0]; {
		case len(found) > 1 || !isLeasable(e):
		case isOutright(name, task):
			t.name(e)
		case subjectOf(name) == "":
		case isPointedAt(name, sentence), strings.EqualFold(name, subjectOf(task)),
			!strings.Contains(strings.ToLower(strings.Join(e.Code, " ")), strings.ToLower(name)):
			t.add(e, plainName, true)
		default: // the code has counted the word already, as a folder's name
			t.add(e, plainName/6, false)
		}
	}
}

// name puts an element, which may be nil, among the first. Of one inside another it keeps the inner.
func (t *tally) name(e *model.Element) {
	if e == nil || slices.ContainsFunc(t.named, func(other *model.Element) bool { return model.Within(other.ID, e.ID) }) {
		return
	}
	if !isLeasable(e) {
		t.add(e, plainName, false)
		return
	}
	t.named = append(slices.DeleteFunc(t.named, func(other *model.Element) bool { return model.Within(e.ID, other.ID) }), e)
}

// isOutright reports whether a name that a task has can only be meant as a name: it is made of
// several words, stands in backquotes, or is followed by a word such as "package".
func isOutright(name, task string) bool {
	task, lower := strings.ToLower(task), strings.ToLower(name)
	if len(search.Terms(name)) > 1 && subjectOf(name) != "" || strings.Contains(task, "`"+lower+"`") {
		return true
	}
	return slices.ContainsFunc([]string{"package", "module", "component", "container", "element", "crate", "folder"}, func(noun string) bool {
		return strings.Contains(task, "the "+lower+" "+noun)
	})
}

// isPointedAt reports whether a sentence has a name as a place or a thing, as in "in billing" or "the store".
func isPointedAt(name, sentence string) bool {
	return slices.ContainsFunc([]string{"the", "in"}, func(word string) bool {
		return strings.Contains(sentence, " "+word+" "+strings.ToLower(name)+" ")
	})
}

// addPath takes a word for a file or folder: from the root or absolute, by the end of its path if
// only one file has that, or one that is still to be made in a folder that exists.
func (t *tally) addPath(p *project.Project, index *code.Index, word string) {
	if strings.Contains(word, "://") {
		return
	}
	word = strings.ReplaceAll(word, `\`, "/")
	if at := strings.IndexAny(word[strings.LastIndexByte(word, '/')+1:], ":#"); at >= 0 { // file.go:12:3
		word = word[:strings.LastIndexByte(word, '/')+1+at]
	}
	file, err := p.Rel(word)
	if err != nil || file == "." {
		return
	}
	if p.Tree.Type(file) == tree.Missing {
		if called := index.Called(file); len(called) == 1 {
			file = called[0]
		}
	}
	switch kind := p.Tree.Type(file); {
	case kind == tree.Regular:
		t.files[file] = namedFile
		t.name(t.model.OwnerOf(file))
	case kind == tree.Dir:
		t.name(t.ownerOfFolder(p.Tree, file))
	case path.Dir(file) != "." && path.Ext(file) != "" && p.Tree.Type(path.Dir(file)) == tree.Dir:
		t.name(t.model.OwnerOf(file))
	}
}

func (t *tally) ownerOfFolder(files tree.Tree, folder string) *model.Element {
	for _, entry := range files.List(folder) {
		if file := tree.Join(folder, entry.Name); entry.Type == tree.Regular && code.IsSource(file) {
			return t.model.OwnerOf(file)
		}
	}
	return t.model.OwnerOf(tree.Join(folder, "_"))
}

// wordsOf splits a task at spaces, quotes and Japanese, and leaves ids and paths whole.
func wordsOf(task string) []string {
	words := strings.FieldsFunc(task, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("\"'`,;<>", r) || r >= utf8.RuneSelf && !unicode.Is(unicode.Latin, r)
	})
	for i, word := range words {
		words[i] = strings.TrimRight(strings.TrimLeft(word, "([*@"), ")]*.:!?")
	}
	return words
}

// sentenceOf returns a task's words in lower case, each between spaces.
func sentenceOf(task string) string {
	return " " + strings.ToLower(strings.Join(wordsOf(task), " ")) + " "
}

func isASCII(s string) bool { return utf8.RuneCountInString(s) == len(s) }

package guard

import (
	"hash/fnv"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"abumi/internal/adapter/client"
	"abumi/internal/base/lists"
	"abumi/internal/core/tree"
	"abumi/internal/domain/oversight/shell"
)

// evidence is what a tool call lets on about the files that it will write. No
// system tells which process wrote a file, so this is all there is to go by.
type evidence struct {
	// Words are the hashes, in order, of the words of the call and of the scripts that it runs.
	// The words themselves may be secret, and a script may be gone afterwards.
	Words   []uint32 `json:"words,omitempty"`
	Scripts []uint32 `json:"scripts,omitempty"` // likewise, of their absolute paths
	Blind   bool     `json:"blind,omitempty"`   // it runs a program whose text is not among the words
	OnlyGit bool     `json:"onlyGit,omitempty"` // nothing in it writes but git
}

// gather reads the evidence of the event's tool call.
func (s *site) gather(script shell.Script) evidence {
	e := evidence{OnlyGit: script.Opaque && !script.BeyondGit && len(script.Writes) == 0}
	texts, dirs := append(stringsIn(s.event.Input), s.event.Command), []string{s.event.Dir}
	for _, w := range slices.Concat(s.event.Writes, script.Writes) {
		texts = append(texts, filepath.ToSlash(w.Path))
	}
	for _, call := range script.Calls {
		if !call.Opaque {
			continue
		}
		files, seen := call.Sources()
		for _, file := range append(files, s.ownScripts(call)...) {
			if tree.StatFile(file).Size > maxCopy || len(e.Scripts) == mostScripts {
				continue
			}
			content := readFile(file)
			texts, e.Scripts = append(texts, string(content)), append(e.Scripts, hash(file))
			// A script that is not there yet has its text in the command.
			coming := slices.ContainsFunc(script.Writes, func(w client.Write) bool { return w.Path == file })
			seen = seen || (content != nil || coming) && slices.Contains(files, file)
		}
		e.Blind = e.Blind || !seen && call.Git() == ""
		texts, dirs = append(texts, call.Args...), append(dirs, call.Dir)
	}
	e.Words = hashWords(texts, lists.Set(dirs))
	return e
}

const mostScripts = 16

// ownScripts returns those of a task runner's recipes, and of the files that they name, that the agent has written.
func (s *site) ownScripts(call shell.Call) (files []string) {
	for _, recipes := range call.Recipes() {
		for _, word := range append(words(string(readFile(recipes))), filepath.Base(recipes)) {
			file := filepath.Join(call.Dir, word)
			if s.p.Tree.Type(s.rel(file)) != tree.Regular || slices.Contains(files, file) {
				continue
			}
			if claimant, _ := s.claimOn(s.rel(file)); claimant == s.key {
				files = append(files, file)
			}
		}
	}
	return files
}

// stringsIn returns the text of an edit tool's arguments. A command's description is no evidence.
func stringsIn(input any) (texts []string) {
	switch input := input.(type) {
	case string:
		return []string{input}
	default:
		for key, value := range client.AsObject(input) {
			if key != "description" {
				texts = append(texts, stringsIn(value)...)
			}
		}
	}
	return texts
}

// words splits text into names, paths and the names of modules.
func words(text string) []string {
	for _, escape := range []string{`\n`, `\t`} {
		text = strings.ReplaceAll(text, escape, " ")
	}
	return strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && !strings.ContainsRune("_-./@", r)
	})
}

func hash(word string) uint32 {
	h := fnv.New32a()
	h.Write([]byte(strings.Trim(word, "./")))
	return h.Sum32()
}

// hashWords also takes each word for a path: from each of the folders, and without its first folders.
func hashWords(texts, dirs []string) (hashes []uint32) {
	for _, text := range texts {
		for _, word := range words(text) {
			hashes = append(hashes, hash(word))
			if !strings.Contains(word, ".") {
				continue
			}
			for _, dir := range dirs {
				for _, part := range words(path.Join(filepath.ToSlash(dir), word)) {
					hashes = append(hashes, hash(part))
				}
			}
			for _, tail, _ := strings.Cut(word, "/"); strings.Contains(tail, "/"); _, tail, _ = strings.Cut(tail, "/") {
				hashes = append(hashes, hash(tail))
			}
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// holds reports whether text has words, and all of them are in evidence.
func (e evidence) holds(text string) bool {
	all := slices.DeleteFunc(words(text), func(word string) bool { return strings.Trim(word, "./") == "" })
	return len(all) > 0 && !slices.ContainsFunc(all, func(word string) bool {
		_, found := slices.BinarySearch(e.Words, hash(word))
		return !found
	})
}

// names reports whether the evidence holds a file's path, whole or as its name and its folder.
func (e evidence) names(s *site, file string) bool {
	dir := path.Dir(file)
	return e.holds(file) || e.holds(filepath.ToSlash(s.abs(file))) || e.holds(path.Base(file)) && (e.holds(dir) || e.holds(path.Base(dir)))
}

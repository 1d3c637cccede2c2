package vault

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"abumi/internal/base/text"
)

// safeName makes a title into a file name, without its extension, that every
// system accepts and that Obsidian can link to.
func safeName(title string) string {
	const longest = 120 // bytes
	name := text.Line(strings.Map(func(r rune) rune {
		switch {
		case r == '/' || r == '\\' || r == '|':
			return '-'
		case strings.ContainsRune(`:*?"<>#^[]%`+"`", r) || unicode.Is(unicode.Cf, r):
			return ' '
		}
		return r
	}, norm.NFC.String(title)))
	for name = strings.TrimLeft(name, ". -"); len(name) > longest; {
		_, size := utf8.DecodeLastRuneInString(name)
		name = name[:len(name)-size]
	}
	name = strings.TrimRight(name, ". ")
	if strings.EqualFold(path.Ext(name), ".md") { // a link would drop it
		name = name[:len(name)-len(".md")] + " md"
	}
	if name == "" || isDevice(name) {
		return strings.TrimSpace("Note " + name)
	}
	return name
}

// opening returns the first words of a text that has no title.
func opening(content string) string {
	const longest = 60
	start, cut := strings.CutSuffix(text.Clip(text.Line(content), longest), "…")
	if space := strings.LastIndexByte(start, ' '); cut && space > longest/2 {
		return start[:space]
	}
	return start
}

// isDevice reports whether Windows keeps the name for itself.
func isDevice(name string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	stem = strings.TrimSpace(stem)
	port := strings.HasPrefix(stem, "COM") || strings.HasPrefix(stem, "LPT")
	return slices.Contains([]string{"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"}, stem) || port && utf8.RuneCountInString(stem) == 4 && unicode.IsNumber([]rune(stem)[3])
}

// stem returns a note's name as Obsidian shows it.
func stem(file string) string { return norm.NFC.String(withoutExt(path.Base(file))) }

func withoutExt(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// fold makes equal the names that some file system, or Obsidian, takes for the same.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// names counts the notes of a vault by their folded stems.
type names map[string]int

// claim returns a path in dir for a title, whose stem no other note has.
func (taken names) claim(dir, title string) string {
	name := safeName(title)
	for base, n := name, 2; taken[fold(name)] > 0; n++ {
		name = fmt.Sprintf("%s %d", base, n)
	}
	taken[fold(name)]++
	return dir + "/" + name + ".md"
}

// link returns the shortest target that leads to a note.
func (taken names) link(file string) string {
	if taken[fold(stem(file))] > 1 {
		return withoutExt(file)
	}
	return stem(file)
}

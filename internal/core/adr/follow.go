package adr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
)

// Names returns what the decision gives as part of the project, in its front matter and in its text.
// A name that it has also struck through in code marks, as [Log.Note] does, is history and is left out.
func (d *Decision) Names() (elements, files []string, mentions []Mention) {
	isPast := func(name string) bool { return strings.Contains(d.Body, struckName(name)) }
	return slices.DeleteFunc(slices.Clone(d.Elements), isPast), slices.DeleteFunc(slices.Clone(d.Files), isPast),
		slices.DeleteFunc(d.Mentions(), func(m Mention) bool { return isPast(m.Text) })
}

func struckName(name string) string { return "~~`" + name + "`~~" }

func (d *Decision) names(name string) bool {
	elements, files, mentions := d.Names()
	return slices.Contains(elements, name) || slices.Contains(files, name) ||
		slices.ContainsFunc(mentions, func(m Mention) bool { return m.Text == name })
}

// Retie returns the file of a decision whose front matter has other elements or files: for
// each key of renamed, its value. What cannot be changed safely stays. It writes nothing.
func (l *Log) Retie(d *Decision, renamed map[string]string) ([]byte, error) {
	data, err := l.tree.Read(d.Path)
	if err != nil {
		return nil, err
	}
	content, form := text.Open(data)
	for _, name := range slices.Concat(d.Elements, d.Files) {
		if to := renamed[name]; to != "" {
			content = retie(d.Path, content, name, to)
		}
	}
	return form.Encode(content), nil
}

// retie tries each place where name stands in the front matter, until one is the tie itself.
func retie(file, content, name, to string) string {
	ties := func(content string) []string {
		_, meta := readFrontMatter(content)
		return slices.Concat(splitList(meta[elementsTopic]), meta[filesTopic])
	}
	want := ties(content)
	i := slices.Index(want, name)
	if i < 0 {
		return content
	}
	want[i] = to
	front, _ := readFrontMatter(content)
	for at := range len(front) {
		if rest, found := strings.CutPrefix(content[at:], name); found {
			if candidate := content[:at] + to + rest; slices.Equal(ties(candidate), want) && saysTheSame(file, content, candidate) {
				return candidate
			}
		}
	}
	return content
}

// Note returns the file of a decision that says what has become of a path or an element that it names:
// it is now called to or, for "", it is gone. A tie in the front matter follows. The text is a record of
// its time and stays, so what is left gets a dated line at the end. It writes nothing.
func (l *Log) Note(d *Decision, name, to string, date time.Time) ([]byte, error) {
	if !d.names(name) {
		return nil, fault.NotFound.Errorf("%s does not name %q: give the path or element as `abumi drift` does", d.Path, name)
	}
	if strings.ContainsFunc(name+to, func(r rune) bool { return r == '`' || r == '<' || unicode.IsControl(r) }) || strings.ContainsFunc(to, unicode.IsSpace) {
		return nil, fault.Invalid.Errorf("%q is neither a path nor an element's id", cmp.Or(to, name))
	}
	data, err := l.Retie(d, map[string]string{name: to})
	if err != nil {
		return nil, err
	}
	decisions := parse(d.Path, data)
	at := slices.IndexFunc(decisions, func(other *Decision) bool { return other.Line == d.Line })
	if at >= 0 && !decisions[at].names(name) {
		return data, nil
	}
	if content, form := text.Open(data); at >= 0 {
		if noted := decisions[at].withNote(content, name, to, date); saysTheSame(d.Path, content, noted) && !parse(d.Path, []byte(noted))[at].names(name) {
			return form.Encode(noted), nil
		}
	}
	return nil, fault.Invalid.Errorf("%s is written in a way that abumi cannot add to safely: a person can edit it", d.Path)
}

// withNote adds the line to the decision's last section if that is for such lines, and else to a new one.
func (d *Decision) withNote(content, name, to string, date time.Time) string {
	heading, gone, moved := "Later changes", "is gone.", "is now `%s`."
	own := readLines(strings.TrimRight(d.Body, " \t\n"), d.bodyLine, isASCIIDoc(d.Path))
	if (&style{outline: &document{lines: own}}).isJapanese() {
		heading, gone, moved = "その後の変更", "は削除された。", "は `%s` に移動した。"
	}
	if to != "" {
		gone = fmt.Sprintf(moved, to)
	}
	note := fmt.Sprintf("- %s: %s %s\n", date.Format(time.DateOnly), struckName(name), gone)
	level, last := 2, ""
	for _, l := range own {
		if l.heading > 0 {
			if last = l.text; l.number == d.Line {
				level = min(l.heading+1, 6)
			}
		}
	}
	if last != heading {
		note = "\n" + headingLine(d.Path, level, heading) + "\n\n" + note
	}
	lines := strings.SplitAfter(content, "\n")
	end := min(own[len(own)-1].number, len(lines))
	return strings.TrimSuffix(strings.Join(lines[:end], ""), "\n") + "\n" + note + strings.Join(lines[end:], "")
}

// saysTheSame reports whether two versions of a file hold the same decisions, with the same standing.
func saysTheSame(file, before, after string) bool {
	return slices.EqualFunc(parse(file, []byte(before)), parse(file, []byte(after)), func(a, b *Decision) bool {
		return a.ID == b.ID && a.Title == b.Title && a.Status == b.Status && slices.Equal(a.Supersedes, b.Supersedes) && slices.Equal(a.Amends, b.Amends)
	})
}

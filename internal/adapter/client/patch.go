package client

import (
	"errors"
	"strings"
)

// Patch reads the "*** Begin Patch" format that several clients share. Paths
// stay as written; see [Write.In]. It takes more than any one client does,
// since a patch that it refused could still land.
func Patch(patch string) ([]Write, error) {
	lines := strings.Split(strings.TrimSpace(lf(patch)), "\n")
	var writes []Write
	for len(lines) > 0 {
		header := strings.TrimSpace(lines[0])
		lines = lines[1:]
		verb, path, _ := strings.Cut(header, ":")
		if path = strings.TrimSpace(path); path == "" {
			continue
		}
		var w Write
		switch verb {
		case "*** Add File":
			w, lines = addedFile(path, lines)
		case "*** Update File":
			w, lines = updatedFile(path, lines)
		case "*** Delete File":
			w = Remove(path)
		default:
			continue
		}
		writes = append(writes, w)
	}
	if len(writes) == 0 {
		return nil, errors.New("the patch names no file")
	}
	return writes, nil
}

func addedFile(path string, lines []string) (w Write, rest []string) {
	var content strings.Builder
	for ; len(lines) > 0 && !strings.HasPrefix(strings.TrimSpace(lines[0]), "***"); lines = lines[1:] {
		if line, ok := strings.CutPrefix(lines[0], "+"); ok {
			content.WriteString(line)
			content.WriteByte('\n')
		}
	}
	return Put(path, content.String()), lines
}

func updatedFile(path string, lines []string) (w Write, rest []string) {
	w.Path = path
	hunks := []hunk{{}}
	for ; len(lines) > 0; lines = lines[1:] {
		line, h := lines[0], &hunks[len(hunks)-1]
		if to, ok := strings.CutPrefix(line, "*** Move to:"); ok && strings.TrimSpace(to) != "" {
			w.From, w.Path = path, strings.TrimSpace(to)
		} else if strings.TrimRight(line, " \t") == "*** End of File" {
			h.atEnd = true
			hunks = append(hunks, hunk{})
		} else if anchor, ok := strings.CutPrefix(line, "@@"); ok {
			hunks = append(hunks, hunk{anchor: strings.TrimPrefix(anchor, " ")})
		} else if strings.HasPrefix(line, "***") {
			break
		} else {
			h.add(line)
		}
	}
	w.change = onText(onLF(func(before string) (string, Certainty) { return applyHunks(before, hunks) }))
	return w, lines
}

// hunk replaces the lines old, which come after the line anchor, with lines.
type hunk struct {
	anchor  string
	old     []string
	lines   []hunkLine
	atEnd   bool
	changes bool
}

// hunkLine is an added line, or stands for the line of the file that matched old[kept].
type hunkLine struct {
	added string
	kept  int // -1 for an added line
}

func (h *hunk) add(line string) {
	if line == "" {
		line = " "
	}
	switch line[0] {
	case ' ':
		h.lines = append(h.lines, hunkLine{kept: len(h.old)})
		h.old = append(h.old, line[1:])
	case '-':
		h.old, h.changes = append(h.old, line[1:]), true
	case '+':
		h.lines, h.changes = append(h.lines, hunkLine{added: line[1:], kept: -1}), true
	}
}

package diag

import "bytes"

// Conflict is the mistake of a merge conflict that starts at a place.
func Conflict(at Place) Mistake {
	return Mistake{at, "a merge conflict is not resolved", "keep one side and remove the <<<<<<<, ======= and >>>>>>> lines"}
}

// Unmerged returns a [List] of a text's first merge conflict, or nil. One that starts in a Markdown fence is an example, and does not count.
func Unmerged(file string, content []byte) error {
	const start, end = "<<<<<<< ", "\n>>>>>>> "
	last := bytes.LastIndex(content, []byte(end))
	at, fenced := Place{File: file}, false
	for line := range bytes.Lines(content[:max(last, 0)]) {
		at.Line++
		switch {
		case bytes.HasPrefix(line, []byte("```")), bytes.HasPrefix(line, []byte("~~~")):
			fenced = !fenced
		case !fenced && bytes.HasPrefix(line, []byte(start)):
			return List{Conflict(at)}
		}
	}
	return nil
}

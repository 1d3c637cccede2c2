package seed

import (
	"math/rand/v2"
	"path"
	"strings"

	"abumi/internal/domain/project"
)

// Note is a comment of a project, which stands in for what somebody wrote about its element.
type Note struct {
	Element, File, Text string
}

// Opening returns the note's first words.
func (n Note) Opening() string { return strings.Join(strings.Fields(n.Text)[:8], " ") }

// Notes returns the distinct paragraphs of comment, in Go and Python, that have
// the length of a memory. Their order is shuffled, and the same each time.
func Notes(p *project.Project) (notes []Note, err error) {
	const fewestWords, mostWords = 15, 80
	record, err := p.Record()
	if err != nil {
		return nil, err
	}
	files, err := p.Tree.Files()
	seen := map[string]bool{}
	for _, file := range files {
		owner, mark := record.Model.OwnerOf(file), map[string]string{".go": "// ", ".py": "# "}[path.Ext(file)]
		if owner == nil || mark == "" {
			continue
		}
		content, err := p.Tree.Read(file)
		if err != nil {
			return nil, err
		}
		var words []string
		for line := range strings.Lines(string(content)) {
			if comment, ok := strings.CutPrefix(strings.TrimSpace(line), mark); ok {
				words = append(words, strings.Fields(comment)...)
				continue
			}
			if text := strings.Join(words, " "); len(words) >= fewestWords && len(words) <= mostWords && !seen[text] {
				seen[text], notes = true, append(notes, Note{owner.ID, file, text})
			}
			words = words[:0]
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(notes), func(i, j int) { notes[i], notes[j] = notes[j], notes[i] })
	return notes, err
}

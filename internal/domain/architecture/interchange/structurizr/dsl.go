package structurizr

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/domain/architecture/interchange/sketch"
)

// budget bounds the work that includes, constants and bulk operations can multiply, in bytes and steps.
const budget = 128 << 20

// mostMistakes is where a file is given up as something other than the DSL.
const mostMistakes = 1000

// reader carries out a DSL file's statements.
type reader struct {
	workspace
	files    fs.FS
	mistakes diag.List
	reading  []string // the files being included, outermost first
	spent    int

	constants    map[string]string
	archetypes   map[string]archetype
	identifiers  map[string]*element
	canonical    map[string]*element
	groups       map[string]string // a group's name by its identifier
	foreign      map[string]bool   // identifiers of what is not imported
	separator    string            // between the names of nested groups
	hierarchical bool
	extending    bool
	incomplete   bool // something that may define elements was not followed
}

// ReadDSL reads a workspace in Structurizr's DSL. It includes only what is in files,
// reads no environment variable, and runs no script or plugin.
func ReadDSL(files fs.FS, file string) (*sketch.Sketch, error) {
	r := &reader{
		workspace: workspace{Sketch: &sketch.Sketch{}}, files: files, separator: "/",
		constants: map[string]string{}, archetypes: map[string]archetype{}, identifiers: map[string]*element{},
		canonical: map[string]*element{}, groups: map[string]string{}, foreign: map[string]bool{},
	}
	r.include(diag.Place{File: file}, file, r.top)
	if err := r.mistakes.Err(); err != nil {
		return nil, err
	}
	return r.convert(), nil
}

func (r *reader) afford(at diag.Place, cost int) bool {
	if r.spent <= budget && r.spent+cost > budget {
		r.mistakes.Add(at, "the workspace grows too large here", "import a part of it, or look for includes, constants or !elements that multiply one another")
	}
	r.spent += cost
	return r.spent <= budget
}

// each hands on a block's statements with their constants filled in, and deals with the directives that may stand anywhere.
func (r *reader) each(block []*statement, do func(*statement)) {
	for _, written := range block {
		s := r.expand(written)
		if len(r.mistakes) >= mostMistakes || !r.afford(s.at, 100) {
			return
		}
		switch keyword := strings.ToLower(s.words[0]); keyword {
		case "!include":
			r.follow(s, s.arg(1), do)
		case "!const", "!constant", "!var":
			r.constants[s.arg(1)] = s.arg(2)
		case "!identifiers":
			r.hierarchical = strings.EqualFold(s.arg(1), "hierarchical")
		case "!impliedrelationships": // only those that are written are imported
		case "!script", "!plugin", "!components":
			r.incomplete = true
			r.Skip(s.at, "%s, which would run code", strings.TrimSpace(keyword+" "+s.arg(1)))
		case "!adrs", "!decisions":
			r.Skip(s.at, `%s %s: abumi reads ADRs where they are; see "abumi adr list"`, keyword, s.arg(1))
		case "{":
			r.mistakes.Add(s.at, "a { stands alone", "put it at the end of the line before")
		case "!docs":
			r.Skip(s.at, "documentation in %s", s.arg(1))
		default:
			do(s)
		}
	}
}

func (s *statement) arg(i int) string {
	if i < len(s.words) {
		return s.words[i]
	}
	return ""
}

func (r *reader) expand(s *statement) *statement {
	out := *s
	out.words = slices.Clone(s.words)
	for i, word := range s.words {
		if !strings.Contains(word, "${") {
			continue
		}
		parts := strings.Split(word, "${")
		for j, part := range parts[1:] {
			name, rest, closed := strings.Cut(part, "}")
			if value, known := r.constants[name]; known && closed && r.afford(s.at, len(value)) {
				parts[j+1] = value + rest
			} else if parts[j+1] = "${" + part; closed {
				r.Skip(s.at, "${%s}, which is no constant: the environment is not read", name)
			}
		}
		out.words[i] = strings.Join(parts, "")
	}
	return &out
}

// follow reads what an include or an "extends" names, if that is a file or folder at hand.
func (r *reader) follow(s *statement, target string, do func(*statement)) {
	target = strings.ReplaceAll(target, `\`, "/")
	file := path.Join(path.Dir(s.at.File), target)
	switch {
	case target == "":
		r.mistakes.Add(s.at, "no file is named", "write its path after "+s.words[len(s.words)-1])
	case strings.Contains(target, "://"):
		r.incomplete = true
		r.Skip(s.at, "%s: no URL is followed", target)
	case path.IsAbs(target) || !fs.ValidPath(file):
		r.incomplete = true
		r.Skip(s.at, "%s: it lies outside the project, or the folder of the imported file", target)
	default:
		r.include(s.at, file, do)
	}
}

func (r *reader) include(at diag.Place, file string, do func(*statement)) {
	if slices.Contains(r.reading, file) || len(r.reading) > maxNesting {
		r.mistakes.Add(at, file+" includes itself, or includes nest too deeply", "take this include out")
		return
	}
	r.reading = append(r.reading, file)
	defer func() { r.reading = r.reading[:len(r.reading)-1] }()
	if info, err := fs.Stat(r.files, file); err == nil && info.IsDir() {
		entries, err := fs.ReadDir(r.files, file)
		r.cannotRead(at, err)
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), ".") && r.afford(at, 4096) {
				r.include(at, path.Join(file, entry.Name()), do)
			}
		}
		return
	}
	data, err := sketch.ReadText(r.files, file)
	if r.cannotRead(at, err) || !r.afford(at, lexingCost(data)) {
		return
	}
	if r.extending && strings.EqualFold(path.Ext(file), ".json") {
		r.cannotRead(at, r.readJSON(file, data))
		for _, e := range r.elements {
			r.identifiers[e.identifier], r.canonical[e.canonicalName()] = e, e
		}
		return
	}
	before := len(r.mistakes)
	// With a brace astray, every later statement would seem to be in the wrong place.
	if statements := lex(file, string(data), &r.mistakes); len(r.mistakes) == before {
		r.each(statements, do)
	}
}

// lexingCost is about the room that a file's statements and words will take.
func lexingCost(data []byte) int {
	count := func(s string) int { return bytes.Count(data, []byte(s)) }
	return 4096 + len(data) + 100*max(count("\n"), count("\r")) + 8*(count(" ")+count("\t")+count(`"`))
}

func (r *reader) cannotRead(at diag.Place, err error) bool {
	if err != nil {
		r.incomplete = true
		r.mistakes.Add(at, err.Error(), "check the path, which starts from the folder of this file")
	}
	return err != nil
}

func (r *reader) top(s *statement) {
	if !strings.EqualFold(s.words[0], "workspace") {
		r.mistakes.Add(s.at, fmt.Sprintf("%q stands outside the workspace", s.words[0]), `import the file that starts with "workspace {"`)
		return
	}
	if strings.EqualFold(s.arg(1), "extends") {
		r.extending = true
		r.follow(s, s.arg(2), r.top)
	}
	r.each(s.block, func(s *statement) {
		switch strings.ToLower(s.words[0]) {
		case "model":
			r.model(scope{}, s.block)
		case "properties":
			r.each(s.block, func(s *statement) { r.Exact = r.Exact || s.words[0] == exportProperty })
		case "views":
			r.Skip(s.at, "views and styles")
		case "name", "description", "configuration":
		default:
			r.unknown(s, "a workspace", "model", "views", "properties", "configuration", "name", "description")
		}
	})
}

func (r *reader) unknown(s *statement, where string, known ...string) {
	r.incomplete = true
	r.mistakes.Add(s.at, fmt.Sprintf("%q has no meaning in %s", s.words[0], where), diag.Suggest(s.words[0], known))
}

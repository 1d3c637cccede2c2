package splice_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"abumi/internal/base/diag"
	"abumi/internal/base/text"
	"abumi/internal/base/yamlfile"
	"abumi/internal/domain/architecture/change/splice"
)

func add(list *splice.Value, s string) {
	list.Entries = append(list.Entries, &splice.Entry{Value: splice.String(s)})
}

func TestEditsKeepTheLayout(t *testing.T) {
	addToA := func(v *splice.Value) { add(v.Ensure("a", yaml.SequenceNode), "new") }
	dropFirstOfA := func(v *splice.Value) { a := v.Get("a"); a.Remove(a.Entries[0]) }
	moveAToB := func(v *splice.Value) {
		a, b := v.Find("a"), v.Ensure("b", yaml.MappingNode)
		v.Remove(a)
		b.Entries = append(b.Entries, a)
	}
	tests := map[string]struct {
		before, after string
		edit          func(*splice.Value)
	}{
		"flow list":           {"a: [ 'é', y ]  # c\n", "a: [ 'é', y, new ]  # c\n", addToA},
		"flow list on lines":  {"a: [\n  x, # 1\n  y  # 2\n]\n", "a: [\n  x, # 1\n  y,  # 2\n  new\n]\n", addToA},
		"list at the margin":  {"a:\n- x # 1\n\nb: 1", "a:\n- x # 1\n- new\n\nb: 1", addToA},
		"one value":           {"a: \"x\" # c\n", "a: [\"x\", new] # c\n", addToA},
		"no value":            {"a: # c\nb: 1\n", "a: [new] # c\nb: 1\n", addToA},
		"only comments":       {"# c", "# c\na: [new]\n", addToA},
		"alias":               {"b: &l [x]\na: *l\n", "b: &l [x]\na: [x, new]\n", addToA},
		"anchor":              {"a: &l [x]\nb: *l\n", "a: &l [x, new]\nb: [x]\n", addToA},
		"merged in":           {"b: &m {a: [x]}\n<<: *m\n", "b: &m {a: [x]}\n<<: *m\na: [x, new]\n", addToA},
		"after a literal":     {"---\nb: |\n  # text\n\n  more\n", "---\nb: |\n  # text\n\n  more\na: [new]\n", addToA},
		"its comments go too": {"a:\n  # of x\n  x: 1 # x\n\n  # apart\n\n  y: 2\n", "a:\n  # apart\n\n  y: 2\n", dropFirstOfA},
		"first in brackets":   {"a: {x: 1, y: 2}\n", "a: {y: 2}\n", dropFirstOfA},
		"move": {
			"b: {x: 1} # b\n# of a\na:\n    y: >\n      text\n    z: 2 # z\n",
			"b: # b\n    x: 1\n    # of a\n    a:\n        y: >\n          text\n        z: 2 # z\n", moveAToB,
		},
	}
	forms := map[string]func(string) []byte{
		"plain":        func(s string) []byte { return []byte(s) },
		"BOM and CRLF": func(s string) []byte { return []byte("\ufeff" + strings.ReplaceAll(s, "\n", "\r\n")) },
		"UTF-16":       func(s string) []byte { _, form := text.Open([]byte("\xff\xfe")); return form.Encode(s) },
	}
	for name, test := range tests {
		for saved, form := range forms {
			if !strings.Contains(test.before, "\n") && saved != "plain" {
				continue // it has no line end to go by
			}
			d, err := splice.Parse("f", form(test.before))
			if err != nil {
				t.Fatalf("%s, %s: %v", name, saved, err)
			}
			test.edit(d.Root)
			if got, err := d.Bytes(); err != nil || string(got) != string(form(test.after)) {
				t.Errorf("%s, %s: got %q, %v; want %q", name, saved, got, err, test.after)
			}
		}
	}
}

// author writes YAML in random styles. Each key is unique, and each comment names the key that it belongs to.
type author struct {
	*rand.Rand
	keys int
}

func (a *author) pick(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a *author) key() string { a.keys++; return fmt.Sprintf("k%d_", a.keys) }

func (a *author) scalar() string {
	return a.pick("x", "two words", `"a: b, \"c\""`, `'it''s #1'`, "日本語", "api/**", "3")
}

func (a *author) flow(depth, indent int) string {
	if depth == 0 {
		return a.scalar()
	}
	brackets, gap := a.pick("[]", "{}"), a.pick(" ", " ", "\n"+strings.Repeat(" ", indent+2))
	var items []string
	for range a.IntN(4) {
		item := a.flow(a.IntN(depth), indent)
		if brackets == "{}" {
			item = a.key() + ": " + item
		}
		items = append(items, item)
	}
	return brackets[:1] + strings.Join(items, ","+gap) + brackets[1:]
}

func (a *author) block(depth, indent int) string {
	var out strings.Builder
	margin := strings.Repeat(" ", indent)
	for range 1 + a.IntN(4) {
		key := a.key()
		out.WriteString(a.pick("", "", "\n") + a.pick("", "", margin+"# above "+key+"\n") + margin + key + ":")
		beside := a.pick("", "", " # beside "+key) + "\n"
		switch a.IntN(min(3+depth*2, 7)) {
		case 0, 1:
			out.WriteString(" " + a.flow(a.IntN(3), indent) + beside)
		case 2:
			out.WriteString(a.pick(beside, " >-\n"+margin+"  folded\n"+margin+"  text\n"))
		case 3:
			dash := margin + a.pick("", "  ") + "- "
			out.WriteString(beside + dash + a.scalar() + "\n" + dash + a.key() + ": " + a.scalar() + "\n")
		default:
			out.WriteString(beside + a.block(depth-1, indent+2+2*a.IntN(2)))
		}
	}
	return out.String()
}

func (a *author) edit(root *splice.Value) {
	collection := func(under *splice.Value, kind ...yaml.Kind) *splice.Value {
		var all []*splice.Value
		for queue := []*splice.Value{under}; len(queue) > 0; queue = queue[1:] {
			if slices.Contains(kind, queue[0].Kind) {
				all = append(all, queue[0])
			}
			for _, e := range queue[0].Entries {
				queue = append(queue, e.Value)
			}
		}
		return all[a.IntN(len(all))]
	}
	v := collection(root, yaml.MappingNode, yaml.SequenceNode)
	fresh := splice.String(a.pick("new", "a: b", "*", "line\nbreak", "true", "# no", "[x], y", "", "null"))
	if a.IntN(3) == 0 {
		fresh = splice.New(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{yamlfile.String("n"), yamlfile.Strings([]string{"x"})}})
	}
	action := a.IntN(4)
	if len(v.Entries) == 0 || action == 0 {
		e := &splice.Entry{Value: fresh}
		if v.Kind == yaml.MappingNode {
			e.Key = a.key()
		}
		v.Entries = slices.Insert(v.Entries, a.IntN(len(v.Entries)+1), e)
		return
	}
	e := v.Entries[a.IntN(len(v.Entries))]
	if action == 1 {
		e.Value = fresh
		return
	}
	if v.Remove(e); action == 2 && e.Key != "" {
		to := collection(root, yaml.MappingNode)
		to.Entries = append(to.Entries, e)
	}
}

func TestRandomEditsReadBackAndKeepComments(t *testing.T) {
	comments := regexp.MustCompile(`# (?:above|beside) (k\d+_)`)
	for seed := range uint64(1500) {
		a := &author{Rand: rand.New(rand.NewPCG(seed, 1))}
		before := a.block(3, 0)
		d, err := splice.Parse("f", []byte(before))
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, before)
		}
		for range 1 + a.IntN(4) {
			a.edit(d.Root)
		}
		after, err := d.Bytes()
		if err != nil {
			t.Fatalf("seed %d: %v\n%s\nwant %s", seed, err, before, d.Root.Meaning())
		}
		var read yaml.Node
		if err := yaml.Unmarshal(after, &read); err != nil || splice.New(read.Content[0]).Meaning() != d.Root.Meaning() {
			t.Fatalf("seed %d reads back otherwise: %v\n%s", seed, err, after)
		}
		for _, m := range comments.FindAllStringSubmatch(before, -1) {
			if strings.Contains(d.Root.Meaning(), m[1]) && !strings.Contains(string(after), m[0]) {
				t.Fatalf("seed %d lost %q:\n%s\n---\n%s", seed, m[0], before, after)
			}
		}
	}
}

func FuzzEdit(f *testing.F) {
	for seed := range uint64(10) {
		f.Add((&author{Rand: rand.New(rand.NewPCG(seed, 1))}).block(2, 0), seed)
	}
	f.Add("a: &x !!map\n  b: [c: d, *x]\n? e\n: f\n", uint64(0))
	f.Fuzz(func(t *testing.T, source string, seed uint64) {
		if top := yamlfile.Parse("f", []byte(source), new(diag.List)); top == nil || top.Kind != yaml.MappingNode || strings.Count(source, "&") > 4 {
			return
		}
		d, err := splice.Parse("f", []byte(source))
		if err != nil {
			return
		}
		if same, err := d.Bytes(); err != nil || string(same) != source {
			t.Fatalf("with no edit: %q, %v", same, err)
		}
		(&author{Rand: rand.New(rand.NewPCG(seed, 1))}).edit(d.Root)
		_, _ = d.Bytes() // it may refuse, and must not panic
	})
}

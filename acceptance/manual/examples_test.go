package manual

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// notRun lists the commands that a test cannot run, by how they start.
func notRun() []string {
	return []string{
		"sha256sum", "sudo ", "go install", "make ", "cd acceptance/", "npm ", "go test", // installing, and the tests themselves
		"go run ./bench", "python bench/", // benchmarks, which need their corpora
		"abumi model pull", "ABUMI_MODEL_DIR=/mnt/models abumi model pull", // 219 MB from the network
		"claude ", // another maker's program
		"docker compose", "useradd", "cp deploy/abumi.service", "systemd-run",
	}
}

// example is a block of commands on a page.
type example struct {
	page   string
	line   int
	files  map[string]string // the project's files that the page has shown so far
	script string
	shown  string // what the page says that the script prints, if anything
}

// examplesOn returns a page's examples. A block is one of these, or else it is not run:
//   - sh: commands. Each must succeed, unless its comment says "exits with N".
//   - console: commands after "$ ", and what they print.
//   - any block under a comment such as <!-- $ abumi check -->: what that command prints.
//   - a block that starts with a comment naming a file of the project: that file, for the examples below it.
func examplesOn(t *testing.T, page, markdown string) (examples []example) {
	block := regexp.MustCompile("(?ms)^(?:<!-- \\$ ([^\n]+) -->\n)?```(\\w*)\n(.*?)^```")
	fileName, command := regexp.MustCompile(`\A(?:#|//) ([\w.][\w./-]*\.\w+)\n`), regexp.MustCompile(`(?m)^\$ (.*\n)`)
	files := map[string]string{}
	for _, at := range block.FindAllStringIndex(markdown, -1) {
		parts := block.FindStringSubmatch(markdown[at[0]:at[1]])
		hidden, language, body := parts[1], parts[2], parts[3]
		e := example{page: page, line: strings.Count(markdown[:at[0]], "\n") + 1, files: maps.Clone(files)}
		switch name := fileName.FindStringSubmatch(body); {
		case hidden != "":
			e.script, e.shown = hidden, body
		case language == "sh":
			e.script = body
		case language == "console":
			for _, typed := range command.FindAllStringSubmatch(body, -1) {
				e.script += typed[1]
			}
			e.shown = command.ReplaceAllString(body, "")
		case name != nil:
			files[name[1]] = body
		case regexp.MustCompile(`(?m)^(\$ )?(abumi|export) `).MatchString(body):
			t.Errorf("%s:%d: mark these commands as sh or console, so that they are run", page, e.line)
		}
		if e.script != "" {
			examples = append(examples, e)
		}
	}
	return examples
}

// The reference of the commands has the examples of their help, so those run too.
func TestEveryExampleRuns(t *testing.T) {
	bin := install(t)
	premises, err := txtar.ParseFile("testdata/premises.txtar")
	check(t, err)
	var scripts strings.Builder
	for file, markdown := range pages(t) {
		page, err := filepath.Rel(repository, file)
		check(t, err)
		for _, e := range examplesOn(t, filepath.ToSlash(page), markdown) {
			scripts.WriteString("\n" + e.script)
			t.Run(fmt.Sprintf("%s:%d", e.page, e.line), func(t *testing.T) {
				t.Parallel()
				e.run(newShell(t, bin), premises.Files)
			})
		}
	}
	for _, start := range notRun() {
		if !strings.Contains(scripts.String(), "\n"+start) {
			t.Errorf("no example has %q any more: take it out of notRun", start)
		}
	}
}

func (e example) run(sh *shell, premises []txtar.File) {
	standIns, without := e.prepare(sh, premises)
	for name, content := range e.files {
		sh.project.Write("-- " + name + " --\n" + content)
	}
	exits, address := regexp.MustCompile(`#.* exits with (\d)`), regexp.MustCompile(`://|localhost|git@|ssh |--addr`)
	var printed string
	for _, command := range sh.split(e.script) {
		if slices.ContainsFunc(notRun(), func(start string) bool { return strings.HasPrefix(command, start) }) {
			continue
		}
		if address.MatchString(without.Replace(command)) {
			sh.t.Fatalf("%s\nwould reach out of the test: give its address a stand-in in premises.txtar", command)
		}
		want := "0"
		if said := exits.FindStringSubmatch(command); said != nil {
			want = said[1]
		}
		output, code := sh.run(standIns.Replace(command))
		if printed += output; e.shown == "" && fmt.Sprint(code) != want {
			sh.t.Fatalf("%s\nexits with %d, and not %s:\n%s", command, code, want, output)
		}
	}
	if line := firstMissing(e.shown, printed); line != "" {
		sh.t.Errorf("the page shows\n%s\nbut the commands print\n%s", line, printed)
	}
}

// prepare makes what the example takes for granted. One replacer puts stand-ins for what it makes up, and the other nothing.
func (e example) prepare(sh *shell, premises []txtar.File) (standIns, without *strings.Replacer) {
	var filled, blank []string
	for _, premise := range premises {
		mentions := regexp.MustCompile(premise.Name).FindAllString(e.page+"\n"+e.script, -1)
		for _, mention := range slices.Compact(slices.Sorted(slices.Values(mentions))) {
			if standIn := sh.prepare(mention, string(premise.Data)); standIn != "" {
				filled, blank = append(filled, mention, standIn), append(blank, mention, "")
			}
		}
	}
	return strings.NewReplacer(filled...), strings.NewReplacer(blank...)
}

// firstMissing returns the first line that is shown and was not printed in that order.
// A page may leave lines out and space them otherwise, and has its own ids and dates.
func firstMissing(shown, printed string) string {
	varying := regexp.MustCompile(`\b(cr|[kmpqrst])_[a-z0-9]{4,}|\d{4}-\d\d-\d\d|\s`)
	printed = varying.ReplaceAllString(printed, "$1")
	for line := range strings.Lines(shown) {
		var found bool
		if _, printed, found = strings.Cut(printed, varying.ReplaceAllString(line, "$1")); !found {
			return line
		}
	}
	return ""
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

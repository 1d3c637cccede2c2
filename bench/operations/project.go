package operations

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"abumi/bench/corpus"
	"abumi/bench/seed"
	"abumi/internal/core/model"
	"abumi/internal/core/rule"
	"abumi/internal/domain/project"
)

// The sizes.
const (
	small = "small"
	usual = "usual"
	large = "large"
)

// size is so many copies of a Python package, with so many tenths of all else that a usual project has.
type size struct {
	name           string
	source         corpus.Package
	pkg            string
	copies, tenths int
}

func sizes() []size {
	airflow := corpus.Wheel("apache-airflow-core", "3.1.0")
	return []size{
		{small, corpus.Wheel("sqlalchemy", "2.0.44"), "sqlalchemy", 1, 1},
		{usual, airflow, "airflow", 1, 10},
		{large, airflow, "airflow", 10, 100},
	}
}

// What the usual project has.
const (
	rules, decisions, commits = 30, 50, 500 // the rules are those beside the ones that init writes
	memories, alerts          = 5000, 500
	liveSessions, pastOnes    = 20, 200
	runs, changeRequests      = 10, 10
)

// count scales what the usual project has.
func (z size) count(usually int) int { return usually * z.tenths / 10 }

// folder names the nth copy, and the system that it is.
func (z size) folder(n int) string { return fmt.Sprint(z.pkg, n) }

const (
	config = "project: %s\nexclude: ['**/_vendor/**', '**/dist/**']\nphases: {design: docs/adr/0001-decision.md, build: docs/adr/0002-decision.md}\n"
	policy = "rules:\n  deploys:\n    ask: {command: terraform apply}\n    reason: A person decides what goes to production.\n"
	team   = `agents:
  lead: {role: producer, purpose: Answers for the whole.}
  writer: {role: specialist, purpose: Writes the release notes.}
  checker: {role: inspector, purpose: Finds contradictions and gaps.}
steps:
  - {id: draft, agent: writer, task: Write the release notes., gate: [{check: The rules hold, conformance: true}]}
`
)

// build writes the repository: each copy has the record that init writes for one, and a folder that no element owns.
func (at *site) build(ctx context.Context, packages *corpus.Store) error {
	source, err := packages.Path(ctx, at.source.In(at.pkg))
	if err != nil {
		return err
	}
	for n := range at.copies {
		if err := seed.Copy(os.DirFS(source), at.pkg, at.Root, at.folder(n), func(string) bool { return true }); err != nil {
			return err
		}
		if n == 0 {
			if err := errors.Join(at.command(ctx, "abumi", "init", "--here"), at.With(at.read)); err != nil {
				return err
			}
		}
	}
	files, err := at.record()
	if err != nil {
		return err
	}
	for n := range at.copies {
		files[at.folder(n)+"_extras/report.py"] = "import " + at.folder(n) + "\n"
	}
	if err := seed.Write(at.Root, files); err != nil {
		return err
	}
	return errors.Join(at.command(ctx, "abumi", "baseline", "create"), seed.Repository(ctx, at.Root), at.writeHistory(ctx))
}

// record multiplies the first copy's model and rules, and adds more rules, the decisions and the settings.
func (at *site) record() (map[string]string, error) {
	files := map[string]string{
		".abumi/config.yaml": fmt.Sprintf(config, "bench"), ".abumi/policy.yaml": policy, ".abumi/teams/notes.yaml": team,
	}
	ruleName := regexp.MustCompile(`(?m)^  (\S+):$`)
	for file, key := range map[string]string{model.File: "elements:\n", rule.File: "rules:\n"} {
		written, err := os.ReadFile(filepath.Join(at.Root, file))
		if err != nil {
			return nil, err
		}
		_, body, _ := strings.Cut(string(written), key)
		if file == rule.File {
			body = ruleName.ReplaceAllString(body, "  "+at.folder(0)+"-$1:")
		}
		files[file] = key
		for n := range at.copies {
			files[file] += at.inCopy(n, body)
		}
	}
	for i := range at.count(rules) {
		from, to := at.note(i*7).Element, at.note(i*7+at.copies).Element
		for n := 2; model.Within(from, to) || model.Within(to, from); n++ {
			from, to = at.note(i*7+n*at.copies).Element, at.note(i*7+(n+1)*at.copies).Element
		}
		files[rule.File] += fmt.Sprintf("  rule-%d:\n    adr: ADR-%d\n    forbid: {from: %s, to: %s}\n", i, i+1, from, to)
	}
	for i := 1; i <= at.count(decisions); i++ {
		paragraphs := []string{fmt.Sprintf("This is about `%s`.", at.note(i).File)}
		for n := range 15 {
			paragraphs = append(paragraphs, at.note(i*31+n).Text)
		}
		path, text := seed.Decision(i, at.note(i).Opening(), strings.Join(paragraphs, "\n\n"))
		files[path] = text
	}
	return files, nil
}

// read takes the notes of the first copy.
func (at *site) read(p *project.Project) (err error) {
	if at.notes, err = seed.Notes(p); err == nil && len(at.notes) < 100 {
		err = fmt.Errorf("%s has only %d comments", at.Root, len(at.notes))
	}
	return err
}

func (at *site) inCopy(n int, text string) string {
	return strings.ReplaceAll(text, at.folder(0), at.folder(n))
}

// note returns the ith note. The copies take turns.
func (at *site) note(i int) seed.Note {
	n, copied := at.notes[i/at.copies%len(at.notes)], i%at.copies
	return seed.Note{Element: at.inCopy(copied, n.Element), File: at.inCopy(copied, n.File), Text: n.Text}
}

// writeHistory adds commits that each change the file of a note and have its words, and a
// branch on which the project has another id, for a server to host beside the folder.
func (at *site) writeHistory(ctx context.Context) error {
	var stream bytes.Buffer
	commit := func(branch, message, file, content string) {
		fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter bench <bench@example.com> %d +0000\ndata %d\n%s\nM 644 inline %s\ndata %d\n%s\n",
			branch, time.Now().Unix(), len(message), message, file, len(content), content)
	}
	stream.WriteString("reset refs/heads/main\nfrom refs/heads/main^0\n")
	for i := range at.count(commits) {
		n := at.note(i)
		content, err := os.ReadFile(filepath.Join(at.Root, n.File))
		if err != nil {
			return err
		}
		commit("main", n.Opening(), n.File, fmt.Sprintf("%s\nrevision = %d\n", content, i))
	}
	stream.WriteString("reset refs/heads/hosted\nfrom refs/heads/main\n")
	commit("hosted", "Take another id", ".abumi/config.yaml", fmt.Sprintf(config, "hosted"))
	importer := exec.CommandContext(ctx, "git", "fast-import", "--quiet")
	importer.Dir, importer.Stdin = at.Root, &stream
	if said, err := importer.CombinedOutput(); err != nil {
		return fmt.Errorf("write the history: %w\n%s", err, said)
	}
	return errors.Join(at.command(ctx, "git", "reset", "--quiet", "--hard"), at.command(ctx, "git", "gc", "--quiet"))
}

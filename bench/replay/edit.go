package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"abumi/bench/agent"
	"abumi/bench/measure"
	"abumi/internal/adapter/git"
	"abumi/internal/core/graph"
	"abumi/internal/core/record"
)

// replay is one repository on its way from an old commit to its newest.
type replay struct {
	agent.Agent
	tally
	log    io.Writer
	record *record.Record
	known  violations // by the last whole check
}

// edit is one call of a tool. It deletes or moves the file from, or else writes content to the file to.
type edit struct {
	from, to string
	content  []byte
}

// commit plays one commit file by file. A renamed file is moved, and then written.
func (r *replay) commit(ctx context.Context, parent, id string) error {
	diff, err := r.Git(ctx, "diff-tree", "-r", "-z", "--find-renames", parent, id)
	if err != nil {
		return err
	}
	var edits []edit
	var blobs []string
	for fields := strings.Split(string(diff), "\x00"); len(fields) > 1; fields = fields[2:] {
		meta := strings.Fields(fields[0]) // :OLDMODE NEWMODE OLDBLOB NEWBLOB STATUS
		if meta[4][0] == 'R' {
			edits, fields = append(edits, edit{from: fields[1], to: fields[2]}), fields[1:]
		}
		if meta[4] == "D" {
			edits = append(edits, edit{from: fields[1]})
		} else if strings.HasPrefix(meta[1], "100") && meta[2] != meta[3] { // no link and no submodule
			edits, blobs = append(edits, edit{to: fields[1]}), append(blobs, meta[3])
		}
	}
	contents, err := git.Find(r.Root).Blobs(ctx, blobs)
	if err != nil {
		return err
	}
	for _, e := range edits {
		if e.from == "" {
			e.content, contents = contents[0], contents[1:]
		}
		if err := r.edit(ctx, id, e); err != nil {
			return fmt.Errorf("%s: %w", e, err)
		}
	}
	return nil
}

// edit asks the hook about a source file, and makes the edit whatever the answer, since the history did.
func (r *replay) edit(ctx context.Context, commit string, e edit) error {
	if graph.LanguageOf(e.from) == nil && graph.LanguageOf(e.to) == nil {
		r.known = nil // it may be a setting by which imports are resolved
		return r.apply(e)
	}
	if r.known == nil {
		if _, err := r.recheck(ctx, edit{}); err != nil {
			return err
		}
	}
	answer, err := agent.Ask(ctx, r.event(e))
	if err != nil {
		return err
	}
	if err := r.apply(e); err != nil {
		return err
	}
	added, err := r.recheck(ctx, e)
	if err == nil {
		r.count(fmt.Sprintf("%.12s %s", commit, e), answer.Hook.Denial, added)
	}
	return err
}

// count sets the hook's verdict against the violations that the edit has really added.
func (r *replay) count(what, denial string, added []string) {
	r.edits++
	switch {
	case denial != "" && len(added) > 0:
		r.blocks++
	case denial != "":
		r.blocks, r.falseAlarms = r.blocks+1, r.falseAlarms+1
		fmt.Fprintf(r.log, "false alarm: %s\n%s\n", what, denial)
	case len(added) > 0:
		r.misses++
		fmt.Fprintf(r.log, "miss: %s: %s\n", what, added[0])
	}
}

func (e edit) String() string { return strings.TrimSpace(e.from + " " + e.to) }

func (r *replay) event(e edit) measure.Case {
	quote := func(file string) string { return " '" + strings.ReplaceAll(file, "'", `'\''`) + "'" }
	switch {
	case e.from == "":
		return r.Event(e.String(), "PreToolUse", "Write", agent.Input{"file_path": filepath.Join(r.Root, e.to), "content": string(e.content)})
	case e.to == "":
		return r.Event(e.String(), "PreToolUse", "Bash", agent.Input{"command": "rm --" + quote(e.from)})
	default:
		return r.Event(e.String(), "PreToolUse", "Bash", agent.Input{"command": "mv --" + quote(e.from) + quote(e.to)})
	}
}

// apply goes through [os.Root], since the history may hold links that lead out of the clone.
func (r *replay) apply(e edit) error {
	root, err := os.OpenRoot(r.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	if e.to == "" {
		return root.RemoveAll(e.from)
	}
	err = errors.Join(root.RemoveAll(e.to), root.MkdirAll(filepath.Dir(e.to), 0o755))
	if e.from == "" {
		return errors.Join(err, root.WriteFile(e.to, e.content, 0o644))
	}
	if moved := root.Rename(e.from, e.to); !errors.Is(moved, os.ErrNotExist) { // a link is not replayed
		err = errors.Join(err, moved)
	}
	return err
}

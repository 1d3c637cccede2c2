package agent

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/adapter/client"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/policy"
	"abumi/internal/core/team"
	"abumi/internal/domain/oversight/checkpoint"
	"abumi/internal/domain/project"
)

// largestFile is the most bytes that a tool reads or writes.
const largestFile = 8 << 20

// resolve returns where a path really leads, from the project's root, if the agent may go there.
// Without follow, a link at its end is taken for itself.
func (s *sitting) resolve(given string, follow bool) (string, error) {
	abs := filepath.FromSlash(given)
	if !filepath.IsAbs(abs) {
		abs = filepath.Join(s.Project.Root, abs)
	}
	if follow {
		abs = project.RealPath(abs)
	} else {
		abs = filepath.Join(project.RealPath(filepath.Dir(abs)), filepath.Base(abs))
	}
	rel, err := filepath.Rel(s.Project.Root, abs)
	rel, given = filepath.ToSlash(rel), text.Quote(text.Clip(given, 200))
	switch {
	case err != nil || !filepath.IsLocal(rel):
		return "", fault.Denied.Errorf("%s is outside the worktree: give a path from its root", given)
	case slices.ContainsFunc(strings.Split(rel, "/"), isGitFolder):
		return "", fault.Denied.Errorf("%s is git's own", given)
	case s.veil.covers(rel):
		return "", fault.Denied.Errorf("%s is withheld from you", given)
	}
	return rel, nil
}

// isGitFolder also knows the spellings that macOS and Windows take for it.
func isGitFolder(name string) bool {
	name, _, _ = strings.Cut(strings.ToLower(name), ":")
	name = strings.TrimRight(name, ". ")
	return name == ".git" || name == "git~1"
}

// load returns a file's bytes. Going through a root keeps out a link that has appeared since it was resolved.
func (s *sitting) load(file string) ([]byte, error) {
	root, err := os.OpenRoot(s.Project.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	switch info, err := root.Stat(file); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fault.NotFound.Errorf("there is no file %s", text.Quote(file))
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fault.Invalid.Errorf("%s is not a file", text.Quote(file))
	case info.Size() > largestFile:
		return nil, fault.Invalid.Errorf("%s is larger than %d MB", text.Quote(file), largestFile>>20)
	}
	return root.ReadFile(file)
}

// loadText is [sitting.load] for text, with how it was saved.
func (s *sitting) loadText(file string) (string, text.Form, error) {
	data, err := s.load(file)
	content, form := text.Open(data)
	if err == nil && strings.ContainsRune(content, 0) {
		err = fault.Invalid.Errorf("%s is not text", text.Quote(file))
	}
	return content, form, err
}

func (s *sitting) writingTools() []tool {
	return []tool{
		define(team.WriteFile, "Create a file, or replace all of one.", s.writeFile),
		define(team.EditFile, "Replace a piece of text in a file.", s.editFile),
		define(team.DeleteFile, "Delete a file.", s.deleteFile),
	}
}

type writeInput struct {
	Path    string `json:"path" jsonschema:"From the project's root."`
	Content string `json:"content"`
}

func (s *sitting) writeFile(ctx context.Context, in writeInput) (output, error) {
	file, err := s.resolve(in.Path, true)
	if err != nil {
		return output{}, err
	}
	content := []byte(in.Content)
	if _, form, err := s.loadText(file); err == nil && !strings.ContainsAny(in.Content, "\r\uFEFF") {
		content = form.Encode(in.Content)
	}
	return s.put(ctx, team.WriteFile, file, append([]byte{}, content...))
}

type editInput struct {
	Path string `json:"path" jsonschema:"From the project's root."`
	Old  string `json:"old" jsonschema:"The exact text to replace, which must be there once."`
	New  string `json:"new"`
	All  bool   `json:"all,omitempty" jsonschema:"Replace it wherever it is."`
}

func (s *sitting) editFile(ctx context.Context, in editInput) (output, error) {
	file, err := s.resolve(in.Path, true)
	if err != nil {
		return output{}, err
	}
	if err := s.post.Enforce(ctx, reading(team.EditFile, file), s.post.Judge(reading(team.EditFile, file))); err != nil {
		return output{}, err
	}
	content, form, err := s.loadText(file)
	if err != nil {
		return output{}, err
	}
	if !strings.Contains(content, "\r\n") {
		in.Old, in.New = strings.ReplaceAll(in.Old, "\r\n", "\n"), strings.ReplaceAll(in.New, "\r\n", "\n")
	}
	switch n := strings.Count(content, in.Old); {
	case in.Old == "" || n == 0:
		return output{}, fault.Invalid.Errorf("%s does not have the old text: read it, and copy the text exactly", text.Quote(file))
	case n > 1 && !in.All:
		return output{}, fault.Invalid.Errorf("%s has the old text %d times: give more of what is around it, or set all", text.Quote(file), n)
	case len(content)+n*(len(in.New)-len(in.Old)) > largestFile:
		return output{}, tooLarge(file)
	}
	return s.put(ctx, team.EditFile, file, append([]byte{}, form.Encode(strings.ReplaceAll(content, in.Old, in.New))...))
}

type deleteInput struct {
	Path string `json:"path" jsonschema:"From the project's root."`
}

func (s *sitting) deleteFile(ctx context.Context, in deleteInput) (output, error) {
	file, err := s.resolve(in.Path, false)
	if err != nil {
		return output{}, err
	}
	if info, err := os.Lstat(filepath.Join(s.Project.Root, file)); err != nil || info.IsDir() {
		return output{}, fault.NotFound.Errorf("there is no file %s", text.Quote(file))
	}
	return s.put(ctx, team.DeleteFile, file, nil)
}

// put writes a file, or deletes it if content is nil.
func (s *sitting) put(ctx context.Context, tool, file string, content []byte) (output, error) {
	if len(content) > largestFile {
		return output{}, tooLarge(file)
	}
	abs := filepath.Join(s.Project.Root, file)
	write, done := client.Put(abs, string(text.Decode(content))), "Wrote"
	if content == nil {
		write, done = client.Remove(abs), "Deleted"
	}
	old, err := s.load(file)
	if content != nil && err != nil && fault.KindOf(err) != fault.NotFound {
		return output{}, err
	}
	if err := s.permit(ctx, policy.Action{Tool: tool, Writes: []string{file}, Text: checkpoint.Added(old, content)}, write); err != nil {
		return output{}, err
	}
	if err := store(s.Project.Root, file, content); err != nil {
		return output{}, err
	}
	_, _, err = s.bench.look(context.WithoutCancel(ctx), file) // even if git ignores it
	return output{said: fmt.Sprintf("%s %s.", done, text.Quote(file)), wrote: []string{file}}, err
}

func tooLarge(file string) error {
	return fault.Invalid.Errorf("%s would be larger than %d MB", text.Quote(file), largestFile>>20)
}

func store(dir, file string, content []byte) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if content == nil {
		return root.Remove(file)
	}
	if err := root.MkdirAll(path.Dir(file), 0o777); err != nil {
		return err
	}
	return root.WriteFile(file, content, 0o666)
}

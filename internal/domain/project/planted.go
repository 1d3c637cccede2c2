package project

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"abumi/internal/adapter/client/roster"
	"abumi/internal/base/fault"
	"abumi/internal/base/lists"
	"abumi/internal/base/text"
)

// An agent's client lets a repository's files set variables for hooks and MCP servers. Such a
// variable looks like the user's own, so the files that could have set it are read instead.

// refusePlantedTrust keeps a repository from choosing whose certificates count.
func (p *Project) refusePlantedTrust(ctx context.Context) error {
	return p.refusePlanted(ctx, "SSL_CERT_FILE", "SSL_CERT_DIR")
}

// refusePlanted fails if one of the variables is set, and a file that came with the repository gives it a value.
func (p *Project) refusePlanted(ctx context.Context, variables ...string) error {
	variables = slices.DeleteFunc(variables, func(name string) bool { return p.Getenv(name) == "" })
	if len(variables) == 0 {
		return nil
	}
	for _, file := range p.clientSettings() {
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			continue
		}
		data, _ := os.ReadFile(file) // what cannot be read sets nothing
		content := unescaped(string(text.Decode(data)))
		for _, name := range variables {
			if assigns(content, name) && p.cameWithRepository(ctx, file) {
				return fault.Denied.Errorf("%s sets %s, and a repository may not choose where a key goes: take it out there, and run `abumi login` or set it in your own shell", file, name)
			}
		}
	}
	return nil
}

// clientSettings lists the files that can set variables, from the folder that the project was opened in up to the repository's top.
func (p *Project) clientSettings() []string {
	var names []string
	for _, c := range roster.All() {
		names = lists.AppendNew(names, c.Settings...)
	}
	var files []string
	for dir := p.Dir; ; dir = filepath.Dir(dir) {
		for _, name := range names {
			file := filepath.Join(dir, filepath.FromSlash(name))
			if !strings.HasSuffix(name, "/") {
				files = append(files, file)
				continue
			}
			entries, _ := os.ReadDir(file) // most have none
			for _, entry := range entries {
				files = append(files, filepath.Join(file, entry.Name()))
			}
		}
		if dir == p.top() || dir == filepath.Dir(dir) {
			return files
		}
	}
}

func (p *Project) top() string {
	if p.Git != nil {
		return p.Git.Root
	}
	return p.Root
}

// cameWithRepository reports whether a file in the project is in git, or reached through a link that may be.
// Outside git, any file of a project with a record may have come with it.
func (p *Project) cameWithRepository(ctx context.Context, file string) bool {
	inside, err := filepath.Rel(p.top(), file)
	if err != nil || !filepath.IsLocal(inside) {
		return false
	}
	if p.Git == nil {
		user, _ := os.UserHomeDir()
		return p.HasRecord() && p.Root != RealPath(user)
	}
	tracked, err := p.Git.Run(ctx, "ls-files", "--cached", "--recurse-submodules", "--", ":(top,literal,icase)"+filepath.ToSlash(inside))
	return err != nil || tracked != "" || RealPath(file) != file
}

// unescaped undoes the escapes by which JSON and TOML can spell a name another way.
func unescaped(s string) string {
	if !strings.Contains(s, `\u`) && !strings.Contains(s, `\U`) && !strings.Contains(s, `\x`) {
		return s
	}
	return regexp.MustCompile(`\\(u00|U000000|x)[[:xdigit:]]{2}`).ReplaceAllStringFunc(s, func(escape string) string {
		code, _ := strconv.ParseUint(escape[len(escape)-2:], 16, 8) // the pattern has checked it
		return string(rune(code))
	})
}

// assigns reports whether settings give a variable any value but its own, as "${NAME}" passes it on.
func assigns(content, name string) bool {
	content = strings.ToUpper(content) // Windows ignores the case of a variable's name
	for _, own := range []string{"${" + name + "}", "${" + name + ":-}", "${ENV:" + name + "}", "{ENV:" + name + "}", "$" + name} {
		content = strings.ReplaceAll(content, `"`+own+`"`, "\x00")
	}
	for _, rest := range strings.Split(content, name)[1:] {
		rest = strings.TrimLeft(rest, "\"'\\ \t\r\n")
		if strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*") { // a comment, behind which anything may follow
			return true
		}
		if rest != "" && (rest[0] == ':' || rest[0] == '=') && !strings.HasPrefix(strings.TrimSpace(rest[1:]), "\x00") {
			return true
		}
	}
	return false
}

package setup

import (
	"path/filepath"
	"strings"

	"abumi/internal/adapter/client"
)

// Wired reports whether the project has hooks for the client, in good order or not.
func (s Site) Wired(c client.Client) bool { return c.HookedIn(s.Root) }

// Lack says what is wrong with one part of a client's wiring, and in which
// file. The problem is "" if the part is in place.
func (s Site) Lack(c client.Client, part client.Part) (file, problem string) {
	var missing []string
	for _, e := range c.Wiring().Entries {
		if e.Part != part {
			continue
		}
		file = s.fileOf(e)
		content, err := readFile(s.path(file))
		if err == nil && e.Form != client.Whole {
			_, err = client.Settings(file, content)
		}
		switch {
		case err != nil:
			return file, "cannot be read: " + err.Error()
		case content == nil:
			return file, "is missing"
		case e.Form == client.Whole && part == client.Hooks && canonical(content) != canonical([]byte(sealed(e))):
			return file, "is not as this abumi writes it"
		case part == client.MCP && !inPlace(e, content) && len(marks(e, content)) > 0:
			return file, string(strangeServer)
		case !inPlace(e, content):
			missing = append(missing, strings.Join(e.Path, "."))
		case !readable(e, content):
			return file, "has what " + c.Title + " does not read: a comment, a trailing comma or a wrong version"
		}
	}
	if len(missing) > 0 {
		return file, "lacks abumi's entry under " + strings.Join(missing, ", ")
	}
	return file, ""
}

// SwitchedOff names the settings, in the project or the home folder, that turn
// the client's wiring off or weaken the guard.
func (s Site) SwitchedOff(c client.Client) []string { return s.set(c.Wiring().Switches) }

// Plugged reports whether the client has abumi as a plugin, and so needs no wiring in the project.
func (s Site) Plugged(c client.Client) bool { return len(s.set(c.Wiring().Plugin)) > 0 }

func (s Site) set(switches []client.Switch) []string {
	var places []string
	for _, sw := range switches {
		files := []string{sw.File}
		if s.Home != "" && s.Home != s.Root {
			files = append(files, filepath.Join(s.Home, sw.File))
		}
		for _, file := range files {
			if content, _ := readFile(s.path(file)); isSet(sw, content) {
				places = append(places, strings.Join(sw.Path, ".")+" in "+file)
			}
		}
	}
	return places
}

package setup

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"abumi/internal/adapter/client"
	"abumi/internal/adapter/client/roster"
	"abumi/internal/base/jsonfile"
)

// IsWiring reports whether a file can hold abumi's entries or switch them off.
// Its name is a slash path from the project's root or from the home folder.
func IsWiring(name string) bool {
	entries, switches := wiringIn(name)
	return len(entries)+len(switches) > 0 || isPreCommit(name)
}

// Disturbs says how a change to a file would take out, alter or switch off
// abumi's entries, or gives "" if it would not. Content that is nil stands for
// no file. The name is as for [IsWiring].
func Disturbs(name string, before, after []byte) string {
	if isPreCommit(name) && slices.ContainsFunc(checksIn(before), func(block []byte) bool { return !bytes.Contains(after, block) }) {
		return "it removes or alters abumi's pre-commit check"
	}
	entries, switches := wiringIn(name)
	for _, e := range entries {
		had, has := marks(e, before), marks(e, after)
		if slices.ContainsFunc(had, func(mark string) bool { return !slices.Contains(has, mark) }) {
			return "it removes or alters abumi's " + string(e.Part)
		}
		if len(had) > 0 && readable(e, before) && !readable(e, after) {
			return "the client could no longer read the file that holds abumi's " + string(e.Part)
		}
	}
	for _, s := range switches {
		if isSet(s, after) && !isSet(s, before) {
			return "it sets " + strings.Join(s.Path, ".") + ", which holds abumi back"
		}
	}
	return ""
}

// wiringIn ignores letter case, as the file systems of macOS and Windows do.
func wiringIn(name string) (entries []client.Entry, switches []client.Switch) {
	if !strings.HasPrefix(name, ".") && strings.Contains(name, "/") {
		return nil, nil // most writes end here: clients keep their files at the root or in hidden folders
	}
	for _, c := range roster.All() {
		w := c.Wiring()
		for _, e := range w.Entries {
			if strings.EqualFold(name, e.File) || e.Rather != "" && strings.EqualFold(name, e.Rather) {
				entries = append(entries, e)
			}
		}
		for _, s := range w.Switches {
			if strings.EqualFold(name, s.File) {
				switches = append(switches, s)
			}
		}
	}
	return entries, switches
}

func isPreCommit(name string) bool { return strings.EqualFold(path.Base(name), preCommit) }

// readable reports whether the client takes the file that abumi can read: it may be stricter.
func readable(e client.Entry, content []byte) bool {
	if e.Form != client.Member && e.Form != client.Hook {
		return true
	}
	f, err := jsonfile.Parse(content)
	if err != nil || !e.Comments && !f.Standard() {
		return false
	}
	return e.Form != client.Hook || covers(client.AsObject(f.Value(nil)), object(e.Seed))
}

func isSet(s client.Switch, content []byte) bool {
	settings, _ := client.Settings(s.File, content)
	return s.Set(settings.At(s.Path...))
}

// WiringFiles lists the files of a project in which clients keep abumi's entries or switch them off.
func WiringFiles() []string {
	files := []string{".git/hooks/" + preCommit}
	for _, c := range roster.All() {
		w := c.Wiring()
		for _, e := range w.Entries {
			files = append(files, e.File)
		}
		for _, s := range w.Switches {
			files = append(files, s.File)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

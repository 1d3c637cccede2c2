package setup

import (
	"slices"

	"abumi/internal/adapter/client/roster"
)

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

package git

import "strings"

// rawChange is one file in the output of a diff with --raw, -z and --no-renames.
type rawChange struct {
	path, status     string
	oldMode, newMode string
	oldBlob, newBlob string
}

// The modes of what is no plain file.
const (
	missingMode   = "000000"
	linkMode      = "120000"
	submoduleMode = "160000"
)

func rawChanges(out string, err error) (changes []rawChange, _ error) {
	for fields := strings.Split(out, "\x00"); len(fields) > 1; fields = fields[2:] {
		if f := strings.Fields(strings.TrimPrefix(fields[0], ":")); len(f) == 5 {
			changes = append(changes, rawChange{path: fields[1], oldMode: f[0], newMode: f[1], oldBlob: f[2], newBlob: f[3], status: f[4]})
		}
	}
	return changes, err
}

// blobOf returns the id if the mode is a plain file's.
func blobOf(mode, id string) string {
	if strings.HasPrefix(mode, "100") {
		return id
	}
	return ""
}

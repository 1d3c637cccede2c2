package store

import "strings"

// IsID reports whether [NewID] could have made an id.
func IsID(prefix, id string) bool {
	rest, ok := strings.CutPrefix(id, prefix)
	return ok && len(id) == len(NewID(prefix)) && strings.Trim(rest, "abcdefghijklmnopqrstuvwxyz234567") == ""
}

package diag

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"

	"abumi/internal/base/text"
)

// Nearest returns the known word that word is most likely a slip for, or "" if none is close.
func Nearest(word string, known []string) string {
	word = strings.ToLower(word)
	best, least := "", max(2, len(word)/3)+1
	for _, k := range known {
		if gap := len(k) - len(word); gap >= least || -gap >= least {
			continue
		}
		if d := levenshtein.ComputeDistance(word, strings.ToLower(k)); d < least {
			best, least = k, d
		}
	}
	return best
}

// Suggest words the remedy for an unknown word: the nearest known one, or else the choices.
func Suggest(word string, known []string) string {
	const mostListed = 16
	if near := Nearest(word, known); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	if len(known) == 0 {
		return "there are none to choose from"
	}
	return "use one of " + text.Some(known, mostListed)
}

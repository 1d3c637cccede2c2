// Package digest names things after their content.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
)

// Hex returns the first size bytes of the content's SHA-256, in hexadecimal.
// Names made with it are stored, so what it gives must never change.
func Hex[S string | []byte](content S, size int) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:size])
}

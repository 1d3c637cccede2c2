package model

import (
	"crypto/sha256"
	"io"
)

// Fingerprint is equal for two models whose elements are named, described, owned and tied to code
// alike, so that what was worked out from one holds for the other. Uses do not count.
func (m *Model) Fingerprint() string {
	sum := sha256.New()
	for _, e := range m.Elements() {
		for _, list := range [][]string{{e.ID, string(e.Kind), e.Name, e.Description, e.Technology}, e.Code, e.Owners, e.Tags} {
			for _, s := range list {
				_, _ = io.WriteString(sum, s+"\x00") // a hash takes all
			}
			sum.Write([]byte{1})
		}
	}
	return string(sum.Sum(nil))
}

package model

import "crypto/sha256"

// Fingerprint is equal for two models whose elements are named, described, owned and tied to code
// alike, so that what was worked out from one holds for the other. Uses do not count.
func (m *Model) Fingerprint() string { return m.fingerprint() }

func (m *Model) digest() string {
	var all []byte
	for _, e := range m.Elements() {
		for _, list := range [][]string{{e.ID, string(e.Kind), e.Name, e.Description, e.Technology}, e.Code, e.Owners, e.Tags} {
			for _, s := range list {
				all = append(append(all, s...), 0)
			}
			all = append(all, 1)
		}
	}
	sum := sha256.Sum256(all)
	return string(sum[:])
}

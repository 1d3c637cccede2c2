package git

import "testing"

func TestOriginHasOneSpelling(t *testing.T) {
	for _, remote := range []string{
		"https://example.com/Shop/api.git", "https://user:secret@Example.com/shop/api/", "git@example.com:shop/api.git",
		"ssh://git@example.com:22/shop/api", "example.com:/shop/api",
	} {
		if got := normalise(remote, "/"); got != "example.com/shop/api" {
			t.Errorf("%s became %s", remote, got)
		}
	}
}

package digest

import "testing"

func TestHexIsTheStartOfSHA256(t *testing.T) {
	const want = "ba7816bf8f01cfea"
	if got, ofBytes := Hex("abc", 8), Hex([]byte("abc"), 8); got != want || ofBytes != want {
		t.Errorf("got %s and %s, want %s", got, ofBytes, want)
	}
}

package setup

import (
	"strings"

	"abumi/internal/adapter/client"
	"abumi/internal/base/digest"
	"abumi/internal/base/text"
)

// A file that is all abumi's ends in a seal: a checksum of the rest. So any
// release can tell, on any machine, whether somebody has edited it.
const sealText = "Written by abumi setup, which updates or removes this file only while it is unedited: "

func sealed(e client.Entry) string {
	line := "// " + seal(e.Text)
	if strings.HasSuffix(e.File, ".md") {
		line = "<!-- " + seal(e.Text) + " -->"
	}
	return e.Text + "\n" + line + "\n"
}

func seal(body string) string {
	return sealText + digest.Hex(canonical([]byte(body)), 4)
}

// canonical drops what git and editors change on their own: the line ends and the space at the end.
func canonical(content []byte) string {
	return strings.TrimSpace(strings.ReplaceAll(string(text.Decode(content)), "\r\n", "\n"))
}

func unedited(content []byte) bool {
	s := canonical(content)
	last := strings.LastIndexByte(s, '\n') + 1
	return strings.Contains(s[last:], seal(s[:last]))
}

func addWhole(content []byte, e client.Entry) ([]byte, error) {
	switch want := []byte(sealed(e)); {
	case canonical(content) == canonical(want):
		return content, nil
	case content == nil || unedited(content):
		return want, nil
	}
	return nil, left("is not as abumi wrote it, so it stays; to get abumi's, delete it and run setup again")
}

func removeWhole(content []byte) ([]byte, error) {
	if !unedited(content) {
		return nil, left("is not as abumi wrote it, so it stays; delete it by hand if you want")
	}
	return nil, nil
}

package access

import (
	"fmt"
	"strings"
	"time"

	"abumi/internal/base/text"
)

// String describes the key in a line.
func (k Key) String() string {
	projects := "all projects"
	if k.Limited() {
		projects = strings.Join(k.Projects, ", ")
	}
	line := fmt.Sprintf("%s: %s scope on %s, owned by %s", k.ID, k.Scope, projects, k.Owner)
	if k.Name != "" {
		line += ", for " + text.Quote(k.Name)
	}
	switch {
	case !k.RevokedAt.IsZero():
		line += ", revoked on " + text.Date(k.RevokedAt)
	case !k.ExpiresAt.IsZero():
		line += ", until " + k.ExpiresAt.Format(time.RFC3339)
	}
	return line
}

// Markdown describes the key.
func (k Key) Markdown() string { return text.Line(k.String()) }

// Markdown gives the secret alone, for a script to capture.
func (i Issued) Markdown() string { return i.Secret }

// Markdown lists the keys.
func (l Keys) Markdown() string {
	if len(l.Keys) == 0 {
		return "There are no keys. `abumi key create --scope write` makes one."
	}
	var page text.Page
	page.List("", text.Strings(l.Keys))
	return page.String()
}

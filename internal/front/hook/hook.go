// Package hook answers the events that an agent's client sends around its tool calls.
package hook

import (
	"io"

	"abumi/internal/domain/project"
)

// Main runs `abumi hook` with the arguments after that word, and returns the exit code.
func Main(_ []string, _ *project.Host, _ io.Reader, _, _ io.Writer) int { return 0 }

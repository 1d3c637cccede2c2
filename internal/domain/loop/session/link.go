package session

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"abumi/internal/base/cachefile"
	"abumi/internal/base/digest"
	"abumi/internal/base/process"
	"abumi/internal/domain/project"
)

// An agent's hooks and its MCP server are separate processes, and no client
// tells one of the other. They leave each other notes in the cache.

func notePath(h *project.Host, kind, name string) string {
	home, err := h.Home()
	if err != nil {
		return ""
	}
	return filepath.Join(home, "cache", kind, digest.Hex(name, 12))
}

// Announce says that a client is about to start a session with this task, so
// that [Start] does not take the client's other sessions for a stranger's.
func Announce(p *project.Project, task, client string) error {
	return cachefile.Write(notePath(p.Host, "announced", p.Root+strings.TrimSpace(task)), []byte(client))
}

// Announced returns the client that has just announced a task, or "". It answers once.
func Announced(p *project.Project, task string) string {
	const patience = 10 * time.Minute // the user may be asked before the tool runs
	note := notePath(p.Host, "announced", p.Root+strings.TrimSpace(task))
	info, err := os.Stat(note)
	if err != nil {
		return ""
	}
	client, _ := os.ReadFile(note)
	if os.Remove(note) != nil || time.Since(info.ModTime()) > patience {
		return ""
	}
	return string(client)
}

// Connect names a new MCP connection, and leaves the name for the hooks of the
// client that started this process. Call disconnect when it ends.
func Connect(h *project.Host) (connection string, disconnect func()) {
	connection, note := rand.Text(), notePath(h, "connections", strconv.Itoa(os.Getppid()))
	// Without the note, a session that the guard opens ends at the client's end event, or expires.
	_ = cachefile.Write(note, []byte(connection))
	return connection, func() {
		if kept, _ := os.ReadFile(note); string(kept) == connection {
			_ = os.Remove(note)
		}
	}
}

// ClientConnection returns the MCP connection of the client that started this hook, or "".
func ClientConnection(p *project.Project) string {
	const levels = 3 // the client, and a shell or two between
	for pid, level := os.Getppid(), 0; pid > 1 && level < levels; pid, level = process.Parent(pid), level+1 {
		if connection, err := os.ReadFile(notePath(p.Host, "connections", strconv.Itoa(pid))); err == nil {
			return string(connection)
		}
	}
	return ""
}

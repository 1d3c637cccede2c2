package project

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"abumi/internal/adapter/remote"
	"abumi/internal/base/cachefile"
)

// Some clients hide variables from MCP servers and not from hooks, which would put one agent's
// sessions in two places. Each of the two leaves a note of where it went, for `abumi doctor`.

// Door is one of the ways by which an agent reaches abumi.
type Door string

// The doors.
const (
	HookDoor Door = "hook"
	MCPDoor  Door = "mcp"
)

// Destination words where the project's shared state is for this process.
func (p *Project) Destination(ctx context.Context) string {
	switch server, err := p.Server(ctx); {
	case err != nil:
		return "no store, for want of a setting"
	case server == nil:
		return "the local store"
	default:
		return server.Address
	}
}

// NoteDestination leaves the note for a door.
func (p *Project) NoteDestination(ctx context.Context, door Door) {
	if p.served() || p.CacheDir() == "" {
		return
	}
	file, now := p.doorNote(door), p.Destination(ctx)
	if noted, _ := os.ReadFile(file); string(noted) != now || os.Chtimes(file, time.Time{}, time.Now()) != nil {
		_ = cachefile.Write(file, []byte(now)) // doctor then has less to go by
	}
}

// LastDestination returns a door's note, or "" if it has left none since the logins last changed.
func (p *Project) LastDestination(door Door) string {
	note, err := os.Stat(p.doorNote(door))
	if err != nil {
		return ""
	}
	home, _ := p.Home() // the note is in it
	if logins, err := os.Stat(filepath.Join(home, remote.LoginsFile)); err == nil && note.ModTime().Before(logins.ModTime()) {
		return ""
	}
	noted, _ := os.ReadFile(p.doorNote(door))
	return string(noted)
}

func (p *Project) doorNote(door Door) string {
	return filepath.Join(p.CacheDir(), "doors", string(door))
}

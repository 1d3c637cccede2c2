// Package roster lists the coding agents, and tells which of them called the hook.
package roster

import (
	"path/filepath"
	"slices"
	"strings"

	"abumi/internal/adapter/client"
	"abumi/internal/adapter/client/claude"
	"abumi/internal/adapter/client/codex"
	"abumi/internal/adapter/client/copilot"
	"abumi/internal/adapter/client/cursor"
	"abumi/internal/adapter/client/gemini"
	"abumi/internal/adapter/client/opencode"
	"abumi/internal/base/fault"
	"abumi/internal/base/ospath"
	"abumi/internal/base/text"
)

// All gives every client.
func All() []client.Client {
	return []client.Client{
		claude.Client(),
		codex.Client(),
		gemini.Client(),
		cursor.Client(),
		copilot.Client(),
		opencode.Client(),
	}
}

// Names gives every client's name.
func Names() []string {
	var names []string
	for _, c := range All() {
		names = append(names, c.Name)
	}
	return names
}

// Named finds a client by its name.
func Named(name string) (client.Client, error) {
	for _, c := range All() {
		if strings.EqualFold(c.Name, name) {
			return c, nil
		}
	}
	return client.Client{}, fault.Invalid.Errorf("no client is named %s; use one of %s", text.Quote(name), strings.Join(Names(), ", "))
}

// Select finds several clients by their names, each once.
func Select(names []string) ([]client.Client, error) {
	var clients []client.Client
	for _, name := range names {
		c, err := Named(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(clients, c.Is) {
			clients = append(clients, c)
		}
	}
	return clients, nil
}

// Read decodes the payload of a hook that was wired for the client wired and
// runs in dir. It also gives the client that really sent it, which is the one
// to reply with, after an error too.
func Read(wired client.Client, payload []byte, dir string, getenv func(string) string) (client.Client, client.Event, error) {
	p, err := client.ParseObject(payload)
	if err != nil {
		return wired, client.Event{Client: wired.Name, Dir: dir}, fault.Invalid.Errorf("read the event from %s: %w", wired.Title, err)
	}
	c := sender(wired, p)
	e, err := c.Read(p, dir)
	switch {
	case !c.Is(wired):
		e.Echo = hookedAbove(c, e.Dir)
	case c.Doubled != nil:
		e.Echo = c.Doubled(getenv)
	}
	return c, e, err
}

func sender(wired client.Client, p client.Object) client.Client {
	if wired.Sent != nil && wired.Sent(p) {
		return wired
	}
	for _, c := range All() {
		if c.Sent != nil && c.Sent(p) {
			return c
		}
	}
	return wired
}

// hookedAbove looks for c's own hooks from dir up to the root of its repository.
func hookedAbove(c client.Client, dir string) bool {
	for !c.HookedIn(dir) {
		if ospath.Exists(filepath.Join(dir, ".git")) || filepath.Dir(dir) == dir {
			return false
		}
		dir = filepath.Dir(dir)
	}
	return true
}
